"""A world in which things are collected gets the same heuristics, however its goal is worded."""

from random import Random

import pytest
from helpers.machines import work_of_one_state
from helpers.search_support import Compiled, eager, solve_every_way
from helpers.worlds import World, cheapest, native, scatter

from benchmarks.work import TASKS
from planner import load, solve, validate
from planner.control.budget import finish
from planner.grounding.regrounding import forgetting_counters
from planner.invariants.landmarks import strengthened_goal

COINS = """
domain coins
cell coin, mint: bool
cell worth: 1..3 = 1
let total = sum(c: cell where c.coin, c.worth)
var score: 0..total
var unfound: 0..total = total
legend
    "."
    "S" start
    "c" coin
    "C" coin worth = 3
    "m" mint
action step(d: direction) as U R D L
    move d
    if here.coin
        here.coin = false
        {scoring}
    if here.mint
        {minting}
goal {goal}
"""
EVERY = "all c: cell: not c.coin"
WORDINGS = [
    "count(c: cell where c.coin) == 0",
    "count(c: cell where c.coin) < 1",
    "0 >= count(c: cell where c.coin)",
    "not (count(c: cell where c.coin) > 0)",
    "count(c: cell where not c.coin) == rows * columns",
    "count(c: cell where not c.coin and c.worth > 0) > rows * columns - 1",
]


def coins(rows, goal=EVERY, scoring="cost 1", minting="cost 1"):
    return World(COINS.format(goal=goal, scoring=scoring, minting=minting), native(rows)).problem()


def field(count, side=20):
    return scatter(Random(1), side, side, "S" + "c" * count)


def grounded(problem):
    return Compiled(problem).task.goal


@pytest.mark.parametrize("goal", WORDINGS)
def test_a_count_that_takes_everything_is_the_same_as_all(goal):
    plain, counted = grounded(coins(field(5))), grounded(coins(field(5), goal))
    assert len(plain.facts) == 5
    assert (counted.facts, counted.rest) == (plain.facts, None)


@pytest.mark.parametrize("operator", ["==", "!=", "<", "<=", ">", ">="])
@pytest.mark.parametrize("counted", ["c.coin", "not c.coin and c != start", "c.coin and (c + east).coin"])
@pytest.mark.slow
def test_every_count_means_what_the_interpreter_says(counted, operator):
    for bound in range(-1, 8):
        problem = coins(["ccS.cc."], f"count(c: cell where {counted}) {operator} {bound}")
        assert solve(problem).cost == cheapest(problem), bound


@pytest.mark.parametrize(
    ("goal", "scoring"),
    [("score == total", "score += here.worth"), ("unfound == 0", "unfound -= here.worth")],
)
@pytest.mark.slow
def test_a_full_score_is_a_tour_of_the_coins(goal, scoring):
    result = solve(coins(field(22), goal, scoring), max_expanded=500_000)
    assert (result.cost, result.optimal) == (solve(coins(field(22))).cost, True)
    assert "22 goal facts" in "\n".join(result.explanation)


@pytest.mark.parametrize(
    ("goal", "minting", "needed", "cost"),
    [
        ("score == total", "cost 1", 4, 18),
        ("score >= total - 2", "cost 1", 2, 10),
        ("score == total", "score += 1", 0, 9),
        ("score == total", "(here + east).coin = true", 0, 6),
    ],
    ids=["all", "the small ones may be left", "points for nothing", "a coin comes back"],
)
def test_only_what_cannot_be_made_up_for_is_needed(goal, minting, needed, cost):
    problem = coins(["C.....SmC..cc"], goal, "score = min(total, score + here.worth)", minting)
    compiled = Compiled(problem)
    facts = finish(strengthened_goal(compiled.analysis)).facts
    assert len([variable for variable in facts if compiled.task.is_field(variable)]) == needed
    assert {result.cost for result in solve_every_way(problem).values()} == {cheapest(problem)} == {cost}


def test_a_spanning_tree_sees_past_pairs_of_neighbours():
    results = solve_every_way(coins(["cc....cc", "........", "...S....", "........", "cc....cc"]))
    with_tree, without = results["tour with Held-Karp"], results["tour without Held-Karp"]
    assert with_tree.cost == without.cost == 21
    assert 4 * with_tree.expanded < without.expanded


@pytest.mark.slow
def test_forty_coins_are_proved():
    assert solve(coins(field(40, side=30)), max_expanded=150_000).optimal


@pytest.mark.parametrize("goal", [EVERY, "count(c: cell where c.coin) <= 3"])
@pytest.mark.slow
def test_too_many_coins_to_prove_still_get_a_plan(goal):
    problem = coins(field(450, side=30), goal)
    result = solve(problem, max_expanded=300_000)
    assert (result.status, result.optimal) == ("gave-up", False)
    assert validate(problem, result.moves).status == "valid"


def test_a_count_that_reads_only_the_agents_cell_is_a_fact():
    problem = coins(["mm..", "S.m.", ".m.."], "count(d: direction where (here + d).mint) >= 3")
    goal = grounded(problem)
    assert (goal.facts, goal.rest) == ({0: {5}}, None)


@pytest.mark.slow
def test_a_plan_too_dear_to_add_up_is_not_kept_for_a_limit():
    sweep = """
action sweep
    require here == start
    cell(0, 0).coin = false
    cell(9, 9).coin = false
    cost 60000000.0
"""
    rules = (
        COINS.format(goal=EVERY, scoring="cost 1", minting="cost 1")
        + sweep
        + "after each move\n    cost += 0.5\n"
    )
    top, *middle, bottom = field(22, side=10)
    problem = World(rules, native(["c" + top[1:], *middle, bottom[:-1] + "c"])).problem()
    results = [solve(problem, max_expanded=most) for most in (2000, 4000, 8000)]
    assert {result.status for result in results} == {"gave-up"}
    assert 0 < max(result.cost or 0 for result in results) < 1000


def test_a_tree_that_only_ties_at_the_start_is_still_used():
    problem = load(TASKS / "crumbs-maze.txt")
    with_tree, without = solve(problem), solve(problem, without=["Held-Karp"])
    assert with_tree.cost == without.cost == 167
    assert "Held-Karp" in str(with_tree.explanation) and with_tree.expanded < without.expanded


def test_a_monster_that_gives_chase_is_forgotten_and_the_coins_are_not():
    rules = COINS.format(goal=EVERY, scoring="cost 1", minting="cost 1") + (
        "var ogre, troll: cell = cell(0, 0)\n"
        "def nearer(c: cell) = c + (first e: direction where distance(c + e, here) < distance(c, here))\n"
        "after each move\n"
        "    require here not in (ogre, troll)\n"
        "    if here.mint\n"
        "        ogre = nearer(ogre)\n"
        "        troll = nearer(nearer(troll))\n"
    )
    problem = World(rules, native(scatter(Random(1), 30, 30, "Sccccccc" + "m" * 200))).problem()
    result = solve(problem, max_expanded=20_000)
    assert result.optimal and "tour: 7 goal facts" in "\n".join(result.explanation)


def test_a_counter_in_the_goal_is_kept_where_the_cells_are_forgotten():
    rules = """\
        domain queens
        cell queen: bool
        var placed: 0..rows
        legend
            "."
        action put(k: 0..columns - 1)
            require all c: cell where c.queen: c.column != k and abs(c.column - k) != placed - c.row
            cell(placed, k).queen = true
            placed += 1
        goal placed == rows
        """
    result = solve(World(rules, native(["." * 14] * 14)).problem(), max_expanded=20_000)
    assert (result.cost, result.optimal) == (14, True)


def test_a_cost_that_sums_over_the_map_reads_only_the_cells_that_add_to_it():
    rules = COINS.format(goal=EVERY, scoring="here.worth = 2", minting="cost 1")
    rules += "after each move\n    cost sum(c: cell where c.worth < 2, 3 if c.mint else 0) + 1\n"
    problem = World(rules, native(scatter(Random(1), 20, 20, "Sccmm"))).problem()
    assert solve(problem).cost == cheapest(problem)
    assert 5 * work_of_one_state(problem) < work_of_one_state(problem, ["preconditions"])


def test_a_spreading_fire_is_forgotten_and_the_coins_are_not():
    spread = "for c: cell where (any e: direction: (c + e).fire) together\n            c.fire = true"
    rules = COINS.format(goal=EVERY, scoring="require not here.fire", minting=spread)
    rules += "cell fire: bool = this == cell(0, 0)\n"
    problem = World(rules, native(scatter(Random(1), 30, 30, "Sccccccc" + "m" * 30))).problem()
    result = solve(problem, max_expanded=20_000)
    assert result.optimal and "tour: 7 goal facts" in "\n".join(result.explanation)
    assert "as code" in "\n".join(result.explanation)


def test_the_tour_leaves_out_a_clock_that_the_search_must_keep():
    rules = COINS.format(goal=EVERY, scoring="cost 1", minting="cost 1") + (
        "var time: 0..59\n"
        "after each move\n"
        "    time = (time + 1) % 60\n"
        "    require (7 * here.row + 3 * here.column + time) % 20 > 3\n"
    )
    result = solve(World(rules, native(field(10))).problem())
    assert result.optimal and "variables: here, score, unfound, time," in "\n".join(result.explanation)
    assert (
        result.states_by_part["tour"] < 10_000
    )  # With the clock, each projection would be 60 times as large.


def test_robots_in_rooms_of_their_own_add_up():
    rules = """\
        domain rooms
        cell wall, coin: bool
        thing robot
            var at: cell
        legend
            "."
            "#" wall
            "c" coin
            "@" robot
        action step(r: robot, d: direction)
            move r d
            require not r.at.wall
            r.at.coin = false
        goal all c: cell: not c.coin
        """
    rooms = [scatter(Random(seed), 7, 7, "@cccc") for seed in range(4)]
    alone = [cheapest(World(rules, native(room)).problem()) for room in rooms]
    together = World(rules, native(["#".join(rows) for rows in zip(*rooms, strict=True)])).problem()
    result = solve(together, max_expanded=5000)
    assert (result.cost, result.optimal) == (sum(alone), True)
    assert not solve(together, max_expanded=5000, without="additive patterns").optimal


def test_macro_moves_keep_a_counter_that_the_heuristics_leave_out():
    rules = COINS.format(goal=EVERY, scoring="weight += 1", minting="require weight % 2 == 0")
    problem = World(
        rules + "var weight: 0..40 = 35\n", native(scatter(Random(1), 20, 20, "Sccccm"))
    ).problem()
    compiled = Compiled(problem)
    assert forgetting_counters(compiled.translation, compiled.meter, compiled.config)
    result = solve(problem, config=eager().switching_off("counters"))
    assert result.cost == cheapest(problem) and "macro moves: one edge" in "\n".join(result.explanation)


def test_a_tour_keeps_its_macro_moves_when_a_counter_is_left_out():
    rules = COINS.format(goal=EVERY, scoring="weight += 1", minting="require weight % 2 == 0")
    problem = World(
        rules + "var weight: 0..40 = 35\n", native(scatter(Random(1), 12, 12, "Sccccm"))
    ).problem()
    result = solve(problem, config=eager().switching_off("counters"))
    assert result.cost == cheapest(problem) and result.expanded < 40
