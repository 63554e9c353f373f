"""Declarations have the same values and the same errors in the core as on the evaluator."""

from random import Random

import pytest
from helpers.random_boards import declaration_world
from helpers.worlds import World, native

from planner import InputError, solve
from planner.control.config import SearchConfig
from planner.model import instance, tabulation
from planner.model.tabulation import in_core as real_in_core

RANKS = """\
    domain ranks
    thing stone(x: int, y: int)
    place start = cell(0, 0)
    {declaration}
    numbers
        rows columns
        count(stone)
        stone.x stone.y
    action step(d: direction)
        move d
    goal here == cell(1, 1)
    """
STONES = "20 20\n300\n" + "".join(f"{n * 7 % 20},{n // 20}\n" for n in range(300))


def outcome(world, monkeypatch, least_work):
    """The start values or the error, and whether the core has run."""
    config, answers = SearchConfig(least_work_in_core=least_work, fewest_board_items=1), []

    def in_core(*arguments):
        answers.append(real_in_core(*arguments, config))
        return answers[-1]

    monkeypatch.setattr(instance, "in_core", in_core)
    monkeypatch.setattr(tabulation, "in_core", lambda *arguments: in_core(*arguments[:4]))
    try:
        problem = world.problem()
        found = [list(problem.table(table)) for table in problem.domain.tables], problem.initial
    except InputError as error:
        found = str(error)
    return found, any(answers)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_random_declarations_agree(seed, monkeypatch):
    world = declaration_world(seed)
    expected, _ = outcome(world, monkeypatch, 10**18)
    assert outcome(world, monkeypatch, 0) == (expected, True), world


@pytest.mark.parametrize(
    ("declaration", "message", "runs_in_core"),
    [
        ("cell n = 60 // count(s: stone where s.y > this.row)", "`n` has no value at (14, 0)", True),
        ("cell s = the t: stone where t.y + 1 > this.row", "`s` has no value at (0, 0)", True),
        ("cell n: 0..50 = count(s: stone where s.y < this.row)", "it is 60, but its range is 0..50", True),
        ("cell n = sum(s: stone, s.y * this.row * 1000000000 * 100000000)", "this value is too large", False),
        ("check all s: stone: count(t: stone where t.y < s.y) < 200", "fails a check", True),
        ("let n = sum(s: stone, 9 // count(t: stone where t.y > s.y))", "it divides by zero", False),
    ],
)
def test_an_error_is_the_evaluators(declaration, message, runs_in_core, monkeypatch):
    world = World(RANKS.format(declaration=declaration), STONES)
    expected, _ = outcome(world, monkeypatch, 10**18)
    found, has_run = outcome(world, monkeypatch, 30_000)
    assert found == expected
    assert message in found
    assert has_run or not runs_in_core


@pytest.mark.parametrize(
    ("field", "is_one_pass"),
    [
        ("any s: stone where s.x % 3 == 0: cell(s.y, s.x) == this", True),
        ("any s: stone: this == cell(s.y + 9, s.x) + east and 6 // (s.x % 3) > 3", True),
        ("count(s: stone where cell(s.y // 2, 40 // s.x) == this)", True),
        ("any s: stone where s.x > this.row: cell(s.y, s.x) == this", False),
        ("any s: stone: cell(s.y, this.row) == this", False),
        ("sum(s: stone where cell(s.y, s.x) == this, 2)", False),
    ],
)
def test_the_things_on_each_cell_are_found_in_one_pass(field, is_one_pass, monkeypatch):
    world = World(RANKS.format(declaration=f"cell n = {field}"), STONES)
    expected, _ = outcome(world, monkeypatch, 10**18)
    assert outcome(world, monkeypatch, 0)[0] == expected
    problem = world.problem()
    n = problem.domain.fields["n"]
    assert (tabulation.counts_by_cell(problem, n.initial, n.this) is not None) == is_one_pass


@pytest.mark.parametrize(
    "field",
    ["1..3 = count(s: stone where s.at == this)", "stone = first s: stone where s.at == this"],
)
def test_a_field_that_changes_is_in_range_on_the_cells_that_are_off_the_map(field, monkeypatch):
    rules = f"""\
        domain heaps
        format ragged
        thing stone(at: cell)
        cell n: {field}
        legend
            "o" stone
            "@" start, stone
        action step(d: direction)
            move d
            here.n = start.n
        goal here == cell(2, 2)
        """
    config = SearchConfig(least_work_in_core=0)
    monkeypatch.setattr(tabulation, "in_core", lambda *arguments: real_in_core(*arguments[:4], config))
    problem = World(rules, native(["@oo", "o", "ooo"])).problem()
    assert solve(problem, without="reachability").cost == 4


def test_arithmetic_that_only_might_overflow_is_left_to_the_evaluator():
    declaration = (
        "cell n = count(s: stone where (s.y if s.y < 3 else 0) * 1000000000 * 1000000000 > this.row)"
    )
    problem = World(RANKS.format(declaration=declaration), STONES).problem()
    assert set(problem.table(problem.domain.fields["n"])) == {40}


def test_a_large_map_loads_in_the_core_and_a_small_one_does_not():
    rules = RANKS.format(
        declaration="cell rank = count(s: stone where s.y * columns + s.x < this.row * columns)"
    )
    large = World(rules, STONES).problem()
    assert list(large.table(large.domain.fields["rank"])) == [
        min(300, cell // 20 * 20) for cell in range(400)
    ]
    assert large.instructions_by_line[4] > 0
    stones = "".join(f"{x},{Random(x).randrange(4)}\n" for x in range(4))
    assert "instructions_by_line" not in vars(World(rules, f"4 4\n4\n{stones}").problem())


@pytest.mark.parametrize(
    ("bound", "expected"),
    [
        ("this", list(range(300))),
        ("(first t: stone where t.y > this.y)", [n // 20 * 20 + 20 if n < 280 else 0 for n in range(300)]),
    ],
)
def test_the_things_before_one_are_counted_without_a_loop(bound, expected, monkeypatch):
    world = World(
        RANKS.format(declaration=f"var rank[stone]: 0..300 = count(s: stone where s < {bound})"), STONES
    )
    (tables, _), has_run = found = outcome(world, monkeypatch, 0)
    assert has_run and expected in tables
    assert found[0] == outcome(world, monkeypatch, 10**18)[0]
