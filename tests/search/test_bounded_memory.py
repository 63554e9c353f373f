"""A search that has filled its memory goes on, and still proves its answer."""

import pytest
from helpers.command_line import run_apart, written
from helpers.random_configs import SHAPES, memory_full_in_turns
from helpers.random_rules import FACTOR, SEED
from helpers.random_techniques import Shapes
from helpers.search_support import eager
from helpers.worlds import TooManyStates, World, cheapest

from planner import solve
from planner.control.config import SearchConfig

RULES = """
domain lamps
cell lit: bool
action step(d: direction) as U R D L
    move d
    here.lit = not here.lit
action wait as W
    cost 0
goal {}
"""
NO_PLAN = "here == start and count(c: cell where c.lit) % 2 == 1"  # A round trip has an even length.


def went_on(result):
    return any(line.startswith("bounded memory") for line in result.explanation)


@pytest.mark.slow
@pytest.mark.parametrize("table_bytes", [1, 2000, 1_000_000])
def test_random_worlds_keep_their_answers(table_bytes):
    config, proved = eager()._replace(most_transposition_bytes=table_bytes), 0
    for seed in range(SEED * FACTOR * 2, (SEED + 1) * FACTOR * 2):
        for shape in SHAPES:
            world = getattr(Shapes(seed), shape)()
            try:
                best = cheapest(world.problem(), most=500)
            except TooManyStates:
                continue
            with memory_full_in_turns([1]):
                result = solve(world.problem(), config=config, max_expanded=30_000, without="anytime search")
            if result.limit != "expanded":
                assert (result.cost, result.optimal, result.limit) == (best, best is not None, None), (
                    shape,
                    seed,
                )
                proved += went_on(result)
    assert proved > 10


@pytest.mark.parametrize("table_bytes", [600, 100_000])
def test_cycles_do_not_keep_a_world_with_no_plan_going(table_bytes):
    problem = World(RULES.format(NO_PLAN), "map\nsize 1, 3\nstart = (0, 0)\n").problem()
    config = SearchConfig(first_turn=5, most_transposition_bytes=table_bytes)
    with memory_full_in_turns([1]):
        result = solve(problem, config=config, max_expanded=1_000_000)
    assert (result.status, went_on(result)) == ("unsolvable", True)


@pytest.mark.slow
def test_a_plan_is_proved_in_less_memory_than_its_states_take(tmp_path):
    tiles = written(tmp_path, "map.txt", "map tiles\ngrid\n    A512\n    9_73\n    B648\n")
    strong = "pattern database", "disjoint patterns", "cost partitioning", "perimeter", "anytime search"
    arguments = "solve", tiles, *(f"--without={name}" for name in strong), "--memory-limit", 60, "--json"
    assert run_apart(*arguments, "--without", "bounded memory").json["limit"] == "memory"
    result = run_apart(*arguments).json
    assert (result["cost"], result["optimal"]) == (25, True)


def test_only_another_limit_ends_it_if_there_is_one():
    problem = World(RULES.format(NO_PLAN), "map\nsize 8, 8\nstart = (0, 0)\n").problem()
    config = SearchConfig(most_transposition_bytes=10_000, bounded_growth=2)
    for options, limit in (({}, "memory"), ({"max_expanded": 200_000}, "expanded")):
        with memory_full_in_turns([1]):
            result = solve(problem, config=config, **options)
        assert (result.status, result.limit, went_on(result)) == ("gave-up", limit, True)
