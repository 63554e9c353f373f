"""A search that threads share gives the same answer, plan and counts on any number of them."""

import threading
from functools import partial

import pytest
from helpers.command_line import EXAMPLE, run
from helpers.random_configs import SHAPES
from helpers.random_rules import FACTOR, SEED
from helpers.random_techniques import Shapes
from helpers.search_support import eager
from helpers.worlds import World

from planner import InputError, generate, solve
from planner.control.config import SearchConfig
from planner.system.limits import Limits

AT_ONCE = {"distribution_work": 1, "least_layer_work": 0, "least_shared_work": 0}
LAMPS = World(
    """
    domain lamps
    cell lit: bool
    action step(d: direction) as U R D L
        move d
        here.lit = not here.lit
    goal here == start and count(c: cell where c.lit) % 2 == 1  # A round trip has an even length.
    """,
    "map\nsize 8, 8\nstart = (0, 0)\n",
)


def outcome(result):
    return result.status, result.moves, result.lower_bound, result.expanded, result.generated, result.work


def is_distributed(result):
    return any(line.startswith("hash distribution") for line in result.explanation)


def search_threads():
    return [thread for thread in threading.enumerate() if thread.name == "planner-search"]


@pytest.mark.slow
def test_threads_change_nothing_in_random_worlds():
    config, distributed = eager()._replace(**AT_ONCE), 0
    for seed in range(SEED * FACTOR * 2, (SEED + 1) * FACTOR * 2):
        for shape in SHAPES:
            world = getattr(Shapes(seed), shape)()
            if solve(world.problem(), config=config, max_expanded=5000).limit:
                continue
            one, *more = (solve(world.problem(), config=config, threads=n) for n in (1, 2, 5))
            assert [outcome(result) for result in more] == [outcome(one)] * 2, (shape, seed)
            distributed += is_distributed(one)
    assert distributed > len(SHAPES) // 2


@pytest.mark.slow
@pytest.mark.parametrize(("search", "size", "members"), [("ucs", 24, 7), ("astar", 30, 9)])
def test_threads_change_nothing_in_a_large_search(search, size, members):
    config = SearchConfig(distribution_work=20_000, least_layer_work=0)
    config = config.switching_off("tour")
    problem = partial(generate, "fellowship", rows=size, cols=size, seed=3, counts={"members": members})
    one, *more = (solve(problem(), search=search, config=config, threads=n) for n in (1, 2, 100))
    assert is_distributed(one) and one.optimal
    assert [outcome(result) for result in more] == [outcome(one)] * 2
    assert one.cost == solve(problem(), without="hash distribution").cost


@pytest.mark.parametrize("most", [1000, 4321])
def test_the_limit_on_expansions_stays_exact(most):
    result = solve(
        LAMPS.problem(), search="ucs", config=SearchConfig(**AT_ONCE), threads=2, max_expanded=most
    )
    assert (result.limit, result.expanded, is_distributed(result)) == ("expanded", most, True)


@pytest.mark.parametrize(
    ("limit", "options"), [("time", {"time_limit": 0.3}), ("memory", {"memory_limit": 30})]
)
def test_a_limit_ends_every_thread(limit, options):
    result = solve(LAMPS.problem(), search="ucs", config=SearchConfig(**AT_ONCE), threads=4, **options)
    assert (result.limit, search_threads()) == (limit, [])


@pytest.mark.parametrize("threads", [1, 3])
def test_as_many_threads_run_as_were_asked_for_and_an_interrupt_ends_them(threads):
    def interrupt(_):
        if len(search_threads()) == threads - 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), Limits(60, progress=interrupt).uninterrupted():
        solve(LAMPS.problem(), search="ucs", config=SearchConfig(distribution_work=100_000), threads=threads)
    assert search_threads() == []


def test_an_endless_loop_is_reported_whichever_thread_meets_it():
    world = World(
        """
        domain spin
        var turn: 0..1
        cell lit: bool
        action step(d: direction) as U R D L
            move d
            here.lit = not here.lit
            while count(c: cell where c.lit) == 8
                turn = 1 - turn
        goal all c: cell: c.lit
        """,
        "map\nsize 3, 3\nstart = (0, 0)\n",
    )
    config = SearchConfig(**AT_ONCE)
    result = solve(
        world.problem(), search="ucs", config=config, threads=2, without=["diagrams", "reachability"]
    )
    assert (result.status, is_distributed(result)) == ("unsolvable", True)
    assert "this loop may never end" in result.note


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2"])
def test_threads_must_be_a_whole_number_above_zero(threads):
    with pytest.raises(InputError, match="`threads` must be a whole number above 0"):
        solve(LAMPS.problem(), threads=threads)
    assert run("solve", EXAMPLE, f"--threads={threads}").code == (0 if threads == "2" else 2)


def test_threads_do_not_make_a_batch_redo_its_rows(tmp_path):
    arguments = "batch", EXAMPLE, "--jobs", 1, "--out", tmp_path / "results.jsonl"
    run(*arguments)
    assert "1 kept from an earlier run" in run(*arguments, "--threads", 2).err
