"""A search that has filled its memory goes on, and still proves its answer."""

import pytest
from helpers.command_line import run_apart, written
from helpers.random_configs import SHAPES, memory_full_in_turns
from helpers.random_rules import FACTOR, SEED
from helpers.random_techniques import Shapes
from helpers.search_support import Compiled, eager
from helpers.worlds import TooManyStates, World, cheapest

from planner import solve
from planner.control.config import SearchConfig
from planner.search.algorithms._bounded_memory import BoundedMemory
from planner.search.progress import Progress
from planner.search.schedule.anytime import AnytimeSearch
from planner.system.limits import LimitReached, Limits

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
    config = SearchConfig(first_turn=5, first_turn_share=0, most_transposition_bytes=table_bytes)
    with memory_full_in_turns([1]):
        result = solve(problem, config=config, max_expanded=1_000_000)
    assert (result.status, went_on(result)) == ("unsolvable", True)


@pytest.mark.slow
def test_a_plan_is_proved_in_less_memory_than_its_states_take(tmp_path):
    tiles = written(tmp_path, "map.txt", "map tiles\ngrid\n    A512\n    9_73\n    B648\n")
    strong = ["pattern database", "additive patterns", "disjoint patterns", "cost partitioning", "perimeter"]
    strong.append("anytime search")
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


def test_a_function_is_not_remembered_wrongly_when_memory_runs_out():
    class NoLargeBlocks(Limits):
        def check(self, extra_bytes=0):
            if extra_bytes:
                raise LimitReached("memory")

    world = World(
        """
        domain tolls
        var n: 0..200000
        def toll(i: 0..200000) = 1 + count(c: cell where c.row <= i)
        action step
            n += 1
            cost toll(n)
        goal n == 200000
        """,
        "map\nsize 1, 2\n",
    )
    compiled = Compiled(world.problem(), as_bytecode=True)
    state = compiled.task.start
    with pytest.raises(LimitReached), NoLargeBlocks().uninterrupted():
        while True:
            ((_, _, state),) = compiled.moves.successors(state)
    assert [cost for _, cost, _ in compiled.moves.successors(state)] == [3]


def test_it_must_beat_a_plan_that_was_found_just_before_memory_ran_out(monkeypatch):
    def work(anytime, *arguments, work=AnytimeSearch.work):
        work(anytime, *arguments)
        if anytime.cost is not None:
            costs.append(anytime.cost)
            raise LimitReached("memory")

    def run(progress, engine, *arguments, run=Progress.run):
        if isinstance(engine, BoundedMemory):
            cutoffs.append(engine.cutoff)
        return run(progress, engine, *arguments)

    costs, cutoffs = [], []
    monkeypatch.setattr(AnytimeSearch, "work", work)
    monkeypatch.setattr(Progress, "run", run)
    problem = World(RULES.format("all c: cell: c.lit"), "map\nsize 3, 3\nstart = (0, 0)\n").problem()
    config = SearchConfig(
        first_turn=5, first_turn_share=0, first_plan_share=1000.0, most_transposition_bytes=100_000
    )
    assert solve(problem, config=config, without="probing").optimal
    assert cutoffs[0] == costs[0]


def test_an_interrupt_is_not_lost_to_a_plan_that_runs_out_of_a_resource(monkeypatch):
    def run(progress, engine, *arguments, run=Progress.run):
        is_over = run(progress, engine, *arguments)
        if isinstance(engine, BoundedMemory) and engine.has_plan:
            raise KeyboardInterrupt
        return is_over

    world = World(
        """
        domain fuel
        var fuel: 0..60 = 60
        cell lit: bool
        action step(d: direction) as U R D L
            move d
            fuel -= 9
            here.lit = true
        goal all c: cell: c.lit
        """,
        "map\nsize 3, 3\nstart = (0, 0)\n",
    )
    monkeypatch.setattr(Progress, "run", run)
    config = SearchConfig(first_turn=5, first_turn_share=0, most_transposition_bytes=100_000)
    with pytest.raises(KeyboardInterrupt), memory_full_in_turns([1]):
        solve(world.problem(), config=config, without=["anytime search", "probing"])
