"""Conflict-based search, and the searches beside it."""

from pathlib import Path
from random import Random

import pytest
from helpers.worlds import World

from planner import load, loads, solve, validate

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "agents"
ALONE = ("joint search", "neighbourhood search", "pairwise heuristic")
RULES = """
domain robots
cell wall: bool
token robot(home: cell)
    var count: 0..1
simultaneous robot
legend
    "."
    "a" robot
action step(r: robot, d: direction?) as (r, d)
    if d != none
        move r d
goal all r: robot: r.at == r.home
"""
TWO = "map\nsize 2, 3\nrobot at = (0, 0), home = (0, 2)\nrobot at = (0, 2), home = (0, 0)\n"


def agents(rows, *journeys):
    grid = "".join(f"    {row}\n" for row in rows.split())
    return loads(f"map mapf\ngrid\n{grid}" + "".join(f"agent at = {a}, home = {b}\n" for a, b in journeys))


def packed(count, side=12):
    random, cells = Random(count), [(row, column) for row in range(side) for column in range(side)]
    ends = zip(random.sample(cells, count), random.sample(cells, count), strict=True)
    return agents(f"{'.' * side} " * side, *ends)


@pytest.mark.parametrize(
    ("technique", "rows", "journeys", "cost"),
    [
        ("rectangle reasoning", "......... " * 9, [((1, 0), (7, 8)), ((0, 1), (8, 7))], 29),
        ("corridor reasoning", ".########. .......... .########.", [((0, 0), (0, 9)), ((2, 9), (2, 0))], 32),
        ("target reasoning", f"{'.' * 30} {'#' * 27}.##", [((0, 0), (0, 29)), ((1, 27), (0, 27))], 57),
    ],
)
def test_one_split_does_the_work_of_many(technique, rows, journeys, cost):
    problem = agents(rows, *journeys)
    others = {"rectangle reasoning", "corridor reasoning", "target reasoning"} - {technique}
    result = solve(problem, without=[*ALONE, *others], max_expanded=4)
    assert (result.cost, result.optimal) == (cost, True)
    assert solve(problem, without=[*ALONE, *others, technique], max_expanded=8).limit == "expanded"


@pytest.mark.parametrize(
    ("rows", "journeys"),
    [
        ("....", [((0, 0), (0, 3)), ((0, 3), (0, 0))]),
        (".. ..", [((0, 0), (0, 1)), ((0, 1), (0, 0)), ((1, 1), (1, 1))]),
        (".#. .#.", [((0, 0), (0, 2)), ((1, 0), (0, 0))]),
        ("... ...", [((0, 0), (0, 2)), ((1, 0), (0, 2))]),
    ],
)
@pytest.mark.parametrize("search", ["astar", "wastar", "greedy"])
def test_no_plan(rows, journeys, search):
    assert solve(agents(rows, *journeys), search=search, max_expanded=1_000_000).status == "unsolvable"


def test_pseudo_costs_spare_splits():
    problem, alone = packed(36), ("joint search", "neighbourhood search")
    learnt, blind = (
        solve(problem, without=[*alone, *more], max_expanded=3000) for more in ([], ["pseudo-costs"])
    )
    assert learnt.optimal and learnt.expanded < blind.expanded


def test_at_a_limit_there_is_a_plan_and_a_bound():
    problem = packed(60)
    result = solve(problem, max_expanded=2)
    assert (result.status, result.limit, result.expanded) == ("gave-up", "expanded", 2)
    assert 0 < result.lower_bound < result.cost == validate(problem, result.moves).cost


def test_a_weighted_search_keeps_its_factor_and_repeats():
    first, second = (solve(packed(60), search="wastar", weight=1.3, max_expanded=100) for _ in range(2))
    assert first.status == "solved" and not first.optimal and first.cost <= 1.3 * first.lower_bound
    assert first.moves == second.moves


@pytest.mark.parametrize(
    ("more", "note", "cost"),
    [
        ("var lit: bool\naction flip(r: robot)\n    lit = true\n", "line 16 uses `lit`, which any robot", 6),
        (
            "after each move\n    require all b: robot: b.count == 0\n",
            "line 15 uses another robot's `count`",
            6,
        ),
        ("action look(r: robot)\n    require cell(0, 1).robot == none\n", "line 15 asks whether a cell", 6),
        ("goal any r: robot: r.count == 0\n", "line 14 has a goal that is not about each robot", 6),
        ("goal all r: robot: all b: robot: b.at == b.home\n", "line 14 makes one robot's parking depend", 7),
    ],
)
def test_coupled_rules_get_astar_and_the_line_is_named(more, note, cost):
    result = solve(World(RULES + more, TWO).problem())
    assert (result.cost, result.optimal) == (cost, True)
    assert any(f"conflict-based search: not used, since {note}" in line for line in result.explanation)


def test_a_goal_for_one_named_mover_and_a_local_variable_couple_nothing():
    rules = RULES.replace("home: cell", "home: cell = cell(0, 2)")
    rules += 'action mark(r: robot)\n    var next: 0..1 = 1\n    r.count = next\ngoal robot("a").count == 1\n'
    result = solve(World(rules, "map\ngrid\n    a..\n    ...\nrobot at = (0, 2), home = (0, 0)\n").problem())
    assert result.cost == 7 and any(line.startswith("own tasks: 1 graph") for line in result.explanation)


def test_a_goal_for_listed_movers_leaves_the_others_out():
    rules = f"{RULES}param chosen: list of robot = [first r: robot]\naction mark(r: robot)\n    r.count = 1\n"
    result = solve(World(f"{rules}goal all r: chosen: r.count == 1\n", TWO).problem())
    assert result.cost == 7 and any(line.startswith("own tasks") for line in result.explanation)


def test_own_tasks_see_what_no_plan_changes_as_the_start_has_it():
    rules = f"{RULES}var lit: bool\naction flip(r: robot) in games\n    lit = true\n"
    problem = World(f"{rules}after each move\n    cost 1 if lit else 3\n", TWO).problem()
    start = problem.interpreter.apply(problem.initial, "flip-robot1").state
    result = solve(problem, start=start)
    assert result.cost == solve(problem, start=start, search="ucs").cost == 6
    assert any(line.startswith("own tasks") for line in result.explanation)


@pytest.mark.parametrize(("name", "cost"), [("turning", 436), ("parcels", 759)])
def test_the_examples_are_proved(name, cost):
    result = solve(load(EXAMPLES / f"{name}.txt"), max_expanded=1000)
    assert (result.cost, result.optimal) == (cost, True)
