"""A short search in place of slow grounding."""

import gc
from collections import Counter

import pytest
from helpers.random_rules import FACTOR, SEED
from helpers.random_techniques import Shapes
from helpers.worlds import TooManyStates, World, cheapest

from planner import solve
from planner.control.config import SearchConfig
from planner.grounding._symbolic_executor import SymbolicExecutor
from planner.search.progress import Progress
from planner.system.limits import LimitReached

RULES = """\
domain counters
token counter
action step(c: counter, d: direction)
    move c d
goal cell(0, 0).counter
"""
EAGER = SearchConfig(probed_moves=1, probed_diagrams=1)


def counters(side, cells):
    lines = "".join(f"counter at = {cell}\n" for cell in cells)
    return World(RULES, f"map\nsize {side}, {side}\n{lines}").problem()


def is_probed(result):
    return any(line.startswith("probing: a short") for line in result.explanation)


def test_a_short_plan_among_many_things_needs_no_diagrams():
    result = solve(counters(50, [*((40, column) for column in range(30)), (0, 2)]))
    assert (result.cost, result.optimal, is_probed(result)) == (2, True, True)


def test_a_longer_plan_is_left_to_the_usual_search():
    result = solve(counters(6, [(5, 5), (4, 4), (5, 3)]), config=EAGER)
    assert (result.cost, result.optimal, is_probed(result)) == (8, True, False)
    assert result.states_by_part["probing"] > 0


def test_slow_grounding_waits_for_a_short_search():
    problem = counters(6, [(2, 1), (4, 4)])
    assert not is_probed(solve(problem))
    result = solve(problem, config=SearchConfig(work_before_probing=100))
    assert (result.cost, result.optimal, is_probed(result)) == (3, True, True)


def test_a_probe_that_fails_changes_nothing_after_it():
    problem, config = (
        counters(6, [(5, 5), (4, 4), (5, 3)]),
        SearchConfig(work_before_probing=100, probe_work=50),
    )
    probed, plain = solve(problem, config=config), solve(problem, config=config, without="probing")
    assert probed.states_by_part.pop("probing") > 0
    assert (probed.moves, probed.states_by_part) == (plain.moves, plain.states_by_part)


@pytest.mark.slow
@pytest.mark.parametrize(
    "config", [EAGER._replace(probe_work_per_diagram=10_000), SearchConfig(work_before_probing=0)]
)
def test_a_probe_settles_only_what_is_true(config):
    settled = Counter()
    for seed in range(SEED, SEED + 6 * FACTOR):
        for kind in ("crew", "robots", "tokens", "parcels", "couriers"):
            problem = getattr(Shapes(seed), kind)().problem()
            try:
                best = cheapest(problem, most=500)
            except TooManyStates:
                continue
            result = solve(problem, config=config)
            assert (result.cost, result.optimal) == (best, best is not None), (kind, seed)
            settled[result.status] += is_probed(result)
    assert settled["solved"] >= 3, settled


def test_few_states_are_searched_before_any_table_is_built():
    rules = """\
domain tide
var time: 0..39
action step(d: direction)
    move d
    time = (time + 1) % 40
    require (here.row * here.column + time) % 7 != 3
goal time == 38 and here == cell(5, 5)
"""
    problem = World(rules, "map\nsize 30, 30\nstart = (0, 0)\n").problem
    plain, built = (
        solve(problem(), without="probing", config=SearchConfig(few_state_bits=bits)) for bits in (24, 0)
    )
    assert plain.cost == built.cost == cheapest(problem(), most=10_000)
    assert plain.states_by_part.keys() == {"search"} and plain.work < built.work


ROLLING = """\
domain rolling
cell wall: bool
action roll(d: direction)
    while inside(here + d) and not (here + d).wall
        move d
goal here == cell(rows - 1, columns - 1)
"""


def test_few_states_on_a_large_map_need_no_diagram_for_each_cell():
    def problem():
        return World(ROLLING, "map\nsize 90, 90\nstart = (0, 0)\nwall[0, 50] = true\n").problem()

    probed, plain = solve(problem()), solve(problem(), without="probing")
    assert (probed.cost, probed.optimal, is_probed(probed)) == (plain.cost, True, True)
    assert probed.work < plain.work / 5


def test_queries_for_a_route_share_diagrams_and_are_not_probed():
    problem = World(ROLLING, "map\nsize 90, 90\nstart = (0, 0)\n").problem()
    result = solve(problem, start=problem.interpreter.replay(["roll-east"]).state)
    assert (result.cost, "probing" in result.states_by_part) == (1, False)


def open_ground(side):
    """Grid distance leads straight to the goal, while a blind search goes everywhere."""
    rules = ROLLING.replace("goal here", "    cost 1000\naction step(d: direction)\n    move d\ngoal here")
    return World(rules, f"map\nsize {side}, {side}\nstart = (0, 0)\n").problem()


def test_a_probe_leaves_most_expansions_to_the_search():
    result = solve(open_ground(90), max_expanded=2000)
    assert (result.cost, result.optimal, result.states_by_part["probing"] <= 1000) == (178, True, True)


def test_a_probe_that_could_not_finish_stays_short():
    config = SearchConfig(probe_work_per_grounding=1)
    probed, plain = solve(open_ground(120), config=config), solve(open_ground(120), without="probing")
    assert probed.work <= 2 * plain.work


@pytest.mark.parametrize("topic", ["probing", "search"])
def test_memory_that_runs_out_in_a_probe_or_the_first_turn_does_not_end_the_run(monkeypatch, topic):
    run, waiting = Progress.run, [topic]

    def run_out_once(progress, engine, work=1 << 60, topic="search", *most):
        if topic in waiting:
            waiting.clear()
            raise LimitReached("memory")
        return run(progress, engine, work, topic, *most)

    monkeypatch.setattr(Progress, "run", run_out_once)
    config = SearchConfig(work_before_probing=100, probe_work=50)
    result = solve(counters(6, [(5, 5), (4, 4), (5, 3)]), config=config)
    assert (result.cost, result.optimal, waiting) == (8, True, [])


def test_grounding_is_freed_without_a_collection():
    def executors():
        return sum(issubclass(type(each), SymbolicExecutor) for each in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = executors()
        solve(counters(6, [(2, 1), (4, 4)]))
        assert executors() == before
    finally:
        gc.enable()


def test_grounding_that_is_nearly_done_does_not_wait():
    problem = World(
        RULES.replace("token counter", "thing counter\n    var at: cell").replace(
            "cell(0, 0).counter", "any c: counter: c.at == cell(0, 0)"
        ),
        "map\nsize 6, 6\ncounter at = (2, 1)\n",
    ).problem()
    config = SearchConfig(work_before_probing=100).switching_off("reachability")
    assert is_probed(solve(problem, config=config._replace(least_work_to_probe=0)))
    assert not is_probed(solve(problem, config=config))
