"""Moves that are programs. Each case says what its moves do, and every back end is held to that."""

from itertools import product

import pytest
from helpers.pddl_support import assert_same_as_interpreter
from helpers.search_support import successors
from helpers.worlds import World, native, reachable

from planner.language.diagnostics import InputError
from planner.model.interpreter import Refusal

LEGEND = 'legend\n    "."\n    "#" wall\n    "S" start\n    "o" rock\n'


def world(*declarations, move, grid=("S...",), goal="false"):
    body = "".join(f"    {line}\n" for line in move.strip("\n").splitlines())
    head = "\n".join(["domain test", "cell wall, rock: bool", "var a, b: 0..9", *declarations, LEGEND])
    return World(f"{head}action go as G\n{body}goal here == start and ({goal})\n", native(grid)).problem()


def outcome(problem):
    """What the move changes, or why it is refused. The core and the export must agree, then and after it."""
    states = reachable(problem, 3)
    for state, with_diagrams in product(states, (True, False)):
        expected = list(problem.interpreter.successors(state))
        assert successors(problem, state, with_diagrams=with_diagrams) == expected
    assert_same_as_interpreter(problem, states, with_library=False)
    step = problem.interpreter.apply(problem.initial, "G")
    if isinstance(step, Refusal):
        return step.reason
    before = problem.describe(problem.initial)
    return {name: value for name, value in problem.describe(step.state).items() if before.get(name) != value}


def rocks(problem):
    outcome(problem)
    state, rock = problem.interpreter.apply(problem.initial, "G").state, problem.domain.fields["rock"]
    return "".join(".o"[problem.value(state, rock, cell)] for cell in range(problem.columns))


REACH = "def reach(c: cell) = c == here or not c.wall and not c.rock and any d: direction: reach(c + d)"
COUNT = "a = count(c: cell where f(c))"


@pytest.mark.parametrize(
    ("definitions", "expected"),
    [
        pytest.param([REACH.replace("reach", "f")], 5, id="a flood"),
        pytest.param(["def f(c: cell) = c.rock or f(c)"], 1, id="a circle proves nothing"),
        pytest.param(["def f(c: cell) = c == start or not c.wall and f(c + west)"], 2, id="the map alone"),
        pytest.param(["def f(c: cell) = c == none or f(c + north) and not c.rock"], 0, id="none is no cell"),
        pytest.param(
            ["def f(c: cell?) = c == none or f(c + north) and not c.rock"], 7, id="unless it says so"
        ),
        pytest.param(
            ["def f(c: cell) = c == here or g(c + west)", "def g(c: cell) = f(c + west) or g(c + north)"],
            3,
            id="through each other",
        ),
        pytest.param(
            ["def f(c: cell) = not c.rock and all d: (north, west) where inside(c + d): f(c + d)"],
            7,
            id="all",
        ),
        pytest.param(
            [
                "def g(c: cell, n: 0..2) = c == here or any d: direction: g(c + d, n - 1)",
                "def f(c: cell) = g(c, 2)",
            ],
            5,
            id="within a range",
        ),
        pytest.param(
            ["def f(c: cell) = f(c + west) and (c + north).rock or not c.rock"],
            7,
            id="undefined before an or",
        ),
    ],
)
def test_a_recursive_function_is_its_least_fixpoint(definitions, expected):
    problem = world(*definitions, move=f"{COUNT}\nstart.rock = false", grid=("S.#.", "...o"))
    assert outcome(problem).get("a", 0) == expected


def test_a_recursive_function_follows_the_state_within_a_move():
    move = "for c: cell where reach(c) and c != here\n    a += 1\n    c.rock = true"
    assert outcome(world(REACH, move=move))["a"] == 1
    assert outcome(world(REACH, move=move.replace("\n", " together\n", 1)))["a"] == 1
    assert rocks(world(REACH, move=move)) == ".o.."
    assert rocks(world(REACH, move=move.replace("\n", " together\n", 1))) == ".ooo"


def test_a_recursive_goal_may_hold_before_the_first_move():
    for row, is_won in (("S...", True), ("S.o.", False)):
        problem = world(REACH, move="cell(0, 2).rock = false", grid=(row,), goal="all c: cell: reach(c)")
        outcome(problem)
        assert problem.interpreter.is_goal(problem.initial) == is_won


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        ("a = 3\ntogether\n    a = b\n    b = a", {"b": 3}),
        ("for n: 1..3 together\n    a += 1", {"a": 1}),
        ("for n: 1..2 together\n    a = n", "`a` is given two different values together"),
        ("together\n    a = 10", "`a` would leave its range, 0..9"),
        ("together\n    together\n        a = 1\n    b = a + 2", {"a": 1, "b": 2}),
        ("var n: 0..9 = 0\nfor c: cell together\n    n += 1\n    b = 1\na = n", {"a": 4, "b": 1}),
        ("var c = here\nlet before = c\nc += east\na = distance(c, before)", {"a": 1}),
        ("var c = here\nc += west", "`c` would be off the map"),
        ("var n: 0..2 = 0\nwhile true\n    n += 1", "`n` would leave its range, 0..2"),
        ("var n: 0..40 = 0\nwhile n < 40\n    n += 1\na = n // 10", {"a": 4}),
        ("var n: 0..4 = 0\nwhile true\n    n = (n + 1) % 5", "this loop would never end"),
        ("for n: 1..5\n    if n == 3\n        break\n    a += n\nb = 1", {"a": 3, "b": 1}),
        ("for n: 1..2\n    while true\n        a += 1\n        break\n    b += 1", {"a": 2, "b": 2}),
        ("for n: (3, 1, 2)\n    a = (2 * a + n) % 10", {"a": 6}),
        ("do add(2)\ndo add(a + 1)", {"a": 5, "b": 3}),
    ],
)
def test_statements(move, expected):
    assert outcome(world("procedure add(n: int)\n    a += n\n    b = n", move=move)) == expected


@pytest.mark.parametrize("kind", ["token", "piece"])
def test_pieces_that_move_together_may_take_each_others_cells_but_not_overlap(kind):
    declarations = f"{kind} car", 'legend\n    "A".."C" car'
    train = world(*declarations, move="for v: car together\n    move v east", grid=("SAAB.",))
    outcome(train)
    after = train.interpreter.apply(train.initial, "G").state
    cars = train.domain.things["car"].type
    assert [cell for car in train.every(cars) for cell in train.cells_of(after, cars, car)] == [2, 3, 4]
    crash = world(
        *declarations, move="for v: car where v.index == 0 together\n    move v east", grid=("SAB.",)
    )
    assert outcome(crash) == "a car is in the way"


def test_a_procedures_optional_parameter_is_optional_whatever_it_is_given():
    walk = "procedure walk(c: cell?)\n    var x = c\n    while inside(x)\n        x += east\n        a += 1"
    assert outcome(world(walk, move="do walk(here)")) == {"a": 4}


@pytest.mark.parametrize(
    "body",
    [
        "c.car if c.row == 0 else f(c + north)",
        "f(c + north) if c.row > 0 else c.car",
        "c.car if c.row == 0 else not c.rock",
    ],
)
def test_a_cells_piece_is_a_condition_on_either_side_of_an_if(body):
    declarations = "piece car", 'legend\n    "A" car', f"def f(c: cell) = {body}"
    assert outcome(world(*declarations, move=COUNT, grid=("SAA.", "o..o"))) == {"a": 4}


def test_the_new_keywords_are_still_names():
    names = "var break, do, together, procedure, arrow: 0..9", "thing pet(at: cell, index: int = 7)"
    move = "break = 1\ndo += 2\ntogether = 3\nprocedure = 4\nfor n: 1..together\n    a += n\nb = max(p: pet, p.index)"
    problem = world(*names, 'legend\n    "p" pet', move=move, grid=("Sp",))
    assert outcome(problem) == {"break": 1, "do": 2, "together": 3, "procedure": 4, "a": 6, "b": 7}


def test_a_literal_range_gives_as_many_moves_as_one_through_a_parameter():
    rules = "domain dial\nparam most = 2000\nvar n: 0..most\naction set(k: 1..{})\n    n = k\ngoal n == 7\n"
    literal, named = (World(rules.format(end), "map\nsize 1 1\n").problem() for end in (2000, "most"))
    assert list(literal.moves) == list(named.moves) and len(literal.moves) == 2000


HEXAGONS = (" . . .", ". S . .", " . . .")


def test_a_hexagon_has_six_neighbours_clockwise():
    problem = world(
        "directions 6",
        move="move left(northeast)\na = count(c: cell where distance(c, start) == 1)",
        grid=HEXAGONS,
    )
    assert outcome(problem) == {"here": (0, 1), "a": 6}
    around = [divmod(problem.neighbour(problem.start, d), problem.columns) for d in range(6)]
    assert around == [(0, 3), (1, 4), (2, 3), (2, 1), (1, 0), (0, 1)]


def test_a_piece_of_hexagons_is_joined_through_their_sides():
    problem = world(
        "directions 6", "piece car", 'legend\n    "A" car', move='a = car("A").size', grid=("S A A", " . . A")
    )
    assert outcome(problem) == {"a": 3}


def test_hexagons_that_are_out_of_step_are_refused_at_the_first_of_them():
    with pytest.raises(InputError, match="one column off") as caught:
        world("directions 6", move="a = 1", grid=("S . .", ". . ."))
    assert caught.value.line == 4
