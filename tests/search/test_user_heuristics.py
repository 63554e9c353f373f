"""Heuristics that a user chooses or writes: the searches are the textbook's, and no false claim follows."""

import heapq
import itertools
import math
from decimal import Decimal
from fractions import Fraction

import pytest
from helpers.command_line import DETOUR, EXAMPLE, WALLED_IN, run, written
from helpers.support import ROOT

import planner
from planner.search.recording import record_search
from planner.search.result import INFORMED, SEARCHES

FIELD = "S..A..\n.||A|.\n.A..|.\n..|A.T\n"
MANHATTAN = "distance(here, treasure)"


def manhattan(state):
    return abs(state.here[0] - state.treasure[0]) + abs(state.here[1] - state.treasure[1])


def example(name):
    return planner.load(ROOT / "domains" / name / "example.txt")


def textbook_astar(problem, h):
    """The states expanded, in order. Ties go to the lower estimate, then to the newest."""
    order, best, tick = [], {problem.initial: 0}, itertools.count(0, -1)
    frontier = [(0, 0, next(tick), 0, problem.initial)]
    while True:
        *_, g, state = heapq.heappop(frontier)
        if g > best[state]:
            continue
        if problem.interpreter.is_goal(state):
            return order, g
        order.append(state)
        for _, (after, cost) in problem.interpreter.successors(state):
            if g + cost < best.get(after, math.inf):
                best[after], estimate = g + cost, round(h(problem.view(after)), 6)
                heapq.heappush(
                    frontier, (round(g + cost + estimate, 6), estimate, next(tick), g + cost, after)
                )


@pytest.mark.parametrize(
    ("expression", "function"),
    [
        ("zero", lambda state: 0),
        ("distance", manhattan),
        (MANHATTAN, manhattan),
        (f"3 * {MANHATTAN}", lambda state: 3 * manhattan(state)),
        (f"{MANHATTAN} / 7", lambda state: manhattan(state) / 7),
        (
            f"{MANHATTAN} if here.row % 2 == 0 else 0",
            lambda state: manhattan(state) * (1 - state.here[0] % 2),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_astar_expands_what_the_textbook_does(expression, function):
    problem = planner.loads(FIELD)
    order, cost = textbook_astar(problem, function)
    for heuristic in (expression, function):
        recording = record_search(problem, heuristic=heuristic)
        assert [recording.state(recording.nodes[n]) for n in recording.expansions] == order
        result = planner.solve(problem, heuristic=heuristic)
        assert (result.cost, result.expanded) == (cost, len(order))


@pytest.mark.parametrize("search", INFORMED)
@pytest.mark.parametrize(
    "value", [0, -3, 0.25, 10**30, 1e300, math.inf, -math.inf, Fraction(7, 2), Decimal(9), True]
)
def test_no_estimate_leads_to_a_false_claim(search, value):
    def heuristic(state):
        return value if state.here[0] else 0  # The best plan leaves the top row.

    problem = planner.loads(DETOUR)
    result = planner.solve(problem, search=search, heuristic=heuristic)
    assert (result.status, result.optimal, result.lower_bound) == ("solved", False, 3)
    assert ("negative" in (result.note or "")) == (value < 0)
    stopped = planner.solve(problem, search=search, heuristic=lambda state: value, max_expanded=1)
    assert (stopped.status, stopped.lower_bound) == ("gave-up", 3)
    assert planner.solve(problem, search=search, heuristic=lambda state: value).status == "solved"


def test_what_the_planner_proves_itself_is_claimed():
    assert planner.solve(planner.loads("S..T"), heuristic=f"9 * {MANHATTAN}").optimal
    assert planner.solve(planner.loads(WALLED_IN), heuristic=lambda state: math.inf).status == "unsolvable"
    for heuristic in ("zero", "distance"):
        assert planner.solve(planner.loads(DETOUR), heuristic=heuristic).optimal


@pytest.mark.parametrize("value", [None, "3", math.nan, [1], 1j])
def test_what_is_no_number_is_refused(value):
    with pytest.raises(planner.InputError, match=r"instead of a number, in .*here = \(0, 0\)"):
        planner.solve(planner.loads(DETOUR), heuristic=lambda state: value)


def test_an_exception_keeps_its_type_and_gains_the_state():
    with pytest.raises(ZeroDivisionError) as caught:
        planner.solve(planner.loads(DETOUR), heuristic=lambda state: 1 / (1 - state.here[0]))
    assert "here = (1, 0)" in caught.value.__notes__[0]


def test_a_function_that_never_returns_meets_the_time_limit():
    result = planner.solve(
        planner.loads(DETOUR), heuristic=lambda _: sum(n for n in itertools.count()), time_limit=0.05
    )
    assert (result.status, result.limit) == ("gave-up", "time")


@pytest.mark.parametrize(
    ("text", "message", "column"),
    [
        ("distance(here, tresure)", "nothing is called `tresure`", 16),
        ("2 *", "the end of the line was not expected", 4),
        ("distance(here, gondor", "expected `)`", 16),
        ("here", "expected a whole number, but this is a cell", 1),
        ("1\ngoal true", "`goal` was not expected", 3),
        ("distance(here, load.home)", "the heuristic has no value in <state: here = (0, 0), load = None", 16),
        ("manhattan", "there is no heuristic called `manhattan`", None),
        ("", "there is no heuristic called", None),
        ("missing.py:h", "there is no such file", None),
        ("missing.py", "does not say what to take", None),
    ],
)
def test_a_bad_heuristic_is_bad_input(text, message, column):
    with pytest.raises(planner.InputError) as caught:
        planner.solve(planner.load(EXAMPLE), heuristic=text)
    assert message in caught.value.message
    assert caught.value.column == column


def test_a_blind_search_refuses_a_heuristic():
    with pytest.raises(planner.InputError, match="`dfs` takes no heuristic"):
        planner.solve(planner.loads(DETOUR), search="dfs", heuristic="distance")


def test_an_expression_may_name_a_piece_and_leaves_the_rules_as_they_were():
    problem = example("rushhour")
    before = list(problem.domain.values)
    recording = record_search(problem, heuristic='car("B").at.column + car("B").size', max_expanded=0)
    (car,) = (car for car in problem.view(problem.initial).car if car.letter == ord("B"))
    assert recording.nodes[0].h == car.at[1] + len(car.cells)
    assert problem.domain.values == before
    with pytest.raises(planner.InputError, match="has no agent"):
        planner.solve(problem, heuristic="here.row")


def test_distance_adds_up_the_tiles():
    problem = example("tiles")
    own = record_search(problem, heuristic="distance", max_expanded=20)
    written_out = record_search(problem, heuristic="sum(t: tile, distance(t.at, home[t]))", max_expanded=20)
    assert own.nodes == written_out.nodes


def test_a_function_in_a_file(tmp_path):
    file = written(tmp_path, "mine.py", "print('loaded')\ndef h(state):\n    print('called')\n    return 0\n")
    for loads in (1, 0):
        outcome = run("solve", "-", "--heuristic", f"{file}:h", "--json", stdin=DETOUR)
        assert (outcome.json["cost"], outcome.err.count("loaded"), "called" in outcome.err) == (
            5,
            loads,
            True,
        )
    file.write_text("def part(state):\n    return state.tresure\n\ndef h(state):\n    return part(state)\n")
    outcome = run("solve", "-", "--heuristic", f"{file}:h", "--json", stdin=DETOUR)
    assert (outcome.code, outcome.json["file"], outcome.json["line"]) == (2, str(file), 2)
    for text in ("Traceback", "line 5, in h", "line 2, in part", "did you mean `treasure`", "here = (0, 0)"):
        assert text in outcome.err
    assert "view.py" not in outcome.err


def test_depth_first_search_is_the_recursive_one():
    problem, order = planner.loads(FIELD), []

    def visit(state):
        if problem.interpreter.is_goal(state):
            return []
        order.append(state)
        for label, step in problem.interpreter.successors(state):
            if step.state not in order and (rest := visit(step.state)) is not None:
                return [label, *rest]
        return None

    recording = record_search(problem, search="dfs")
    assert (recording.result.moves, recording.result.optimal) == (visit(problem.initial), False)
    assert [recording.state(recording.nodes[n]) for n in recording.expansions] == order
    assert planner.solve(planner.loads("S.|T\n..|."), search="dfs").status == "unsolvable"


@pytest.mark.parametrize("search", SEARCHES)
def test_a_recording_is_one_tree_of_real_moves(search):
    problem = planner.load(EXAMPLE)
    recording = record_search(problem, search=search, max_expanded=300)
    assert len(recording.expansions) == recording.result.expanded > 0
    for node in recording.nodes:
        if node.parent is None:
            assert (recording.state(node), node.g) == (problem.initial, 0)
        else:
            parent = recording.nodes[node.parent]
            assert problem.interpreter.apply(recording.state(parent), node.move) == (
                recording.state(node),
                node.g - parent.g,
            )
        assert (node.h is not None) == (search in INFORMED)
