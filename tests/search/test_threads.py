"""A search that threads share gives the same answer, plan and counts on any number of them."""

import gc
import signal
import threading
import time
import weakref
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from helpers.command_line import EXAMPLE, run
from helpers.random_configs import SHAPES
from helpers.random_rules import FACTOR, SEED
from helpers.random_techniques import Shapes
from helpers.search_support import Compiled, eager
from helpers.worlds import World

from planner import InputError, generate, load, solve
from planner.control.config import TECHNIQUES, SearchConfig
from planner.control.explanation import Explanation
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._hash_distributed import HashDistributed
from planner.search.distribution import run_beside
from planner.search.progress import Progress
from planner.system.limits import LimitReached, Limits

AT_ONCE = {"distribution_work": 1, "least_distributed_bits": 0, "least_layer_work": 0, "least_shared_work": 0}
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


def test_dominance_goes_on_in_the_shards():
    path = Path(__file__).parents[2] / "benchmarks" / "tasks" / "battery.txt"
    others = [technique for technique in TECHNIQUES if technique not in ("dominance", "hash distribution")]
    config = SearchConfig(**AT_ONCE, dominance_trial=20, first_turn=1000, first_turn_share=0).switching_off(
        others
    )
    whole = solve(load(path), config=config.switching_off("hash distribution"))
    cut = solve(load(path), config=config._replace(distribution_work=whole.work // 4))
    blind = solve(load(path), config=config.switching_off("dominance"))
    assert is_distributed(cut) and cut.cost == whole.cost == blind.cost
    assert cut.expanded < 1.2 * whole.expanded < blind.expanded / 2


@pytest.mark.slow
@pytest.mark.parametrize(("search", "size", "members"), [("ucs", 24, 7), ("astar", 30, 9)])
def test_threads_change_nothing_in_a_large_search(search, size, members):
    config = SearchConfig(distribution_work=20_000, least_distributed_bits=0, least_layer_work=0)
    config = config.switching_off("tour")
    problem = partial(generate, "fellowship", rows=size, cols=size, seed=3, counts={"members": members})
    one, *more = (solve(problem(), search=search, config=config, threads=n) for n in (1, 2, 100))
    assert is_distributed(one) and one.optimal
    assert [outcome(result) for result in more] == [outcome(one)] * 2
    assert one.cost == solve(problem(), without="hash distribution").cost


def test_a_tour_keeps_to_one_shard():
    config = SearchConfig(distribution_work=2000, least_distributed_bits=0, least_layer_work=0)
    problem = partial(generate, "fellowship", rows=40, cols=40, seed=3, counts={"members": 12})
    one, two = (solve(problem(), config=config, threads=n) for n in (1, 2))
    assert "the search may have a thread of its own" in "".join(one.explanation)
    assert outcome(one) == outcome(two)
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


def shared_search(world, limits, threads):
    compiled, progress = Compiled(world.problem()), Progress(Explanation(limits))
    whole = BestFirst(compiled.moves.fork(progress.meter), None, compiled.task.start)
    return HashDistributed(whole, True, threads, SearchConfig(**AT_ONCE)), progress


class InOtherThreads(Limits):
    """Calls a function the first time that a thread other than the main one checks these limits."""

    def __init__(self, function):
        super().__init__()
        self.waiting = [function]

    def check(self, extra_bytes=0):
        if threading.current_thread() is not threading.main_thread() and self.waiting:
            self.waiting.pop()()


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs signals")
@pytest.mark.parametrize(("is_beside", "interrupts"), [(True, 1), (False, 2)])
def test_an_interrupt_while_waiting_for_a_thread_does_not_leave_it_searching(is_beside, interrupts):
    def interrupt():
        for _ in range(interrupts):
            time.sleep(0.1)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)
        time.sleep(0.1)
        finished.append(True)

    finished = []
    search, progress = shared_search(LAMPS, InOtherThreads(interrupt), 2)
    earlier = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run_beside(search, 1 << 40, progress, lambda: None) if is_beside else progress.run(search)
        assert finished
    finally:
        signal.signal(signal.SIGUSR1, earlier)


def test_a_search_that_fills_memory_in_another_thread_is_freed_at_once():
    def run_out():
        raise LimitReached("memory")

    def take_turn():
        search, progress = shared_search(LAMPS, InOtherThreads(run_out), 2)
        held.append(weakref.ref(progress))  # By the same frames as the search.
        run_beside(search, 1 << 40, progress, lambda: None)

    held = []
    gc.disable()
    try:
        with suppress(LimitReached):
            take_turn()
        assert held[0]() is None
    finally:
        gc.enable()


def test_needless_work_beside_the_search_leaves_nothing_for_a_later_one():
    def after_turn(threads):
        def other_work():
            progress.plan = [0]
            progress.meter.charge(1000)

        search, progress = shared_search(LAMPS._replace(map=LAMPS.map.replace("8", "2")), Limits(), threads)
        assert run_beside(search, 1 << 40, progress, other_work)
        return progress.plan, progress.meter.work, progress.meter.done

    assert after_turn(2) == after_turn(1)


def test_a_system_that_allows_no_more_threads_changes_nothing(monkeypatch):
    def start(thread, start=threading.Thread.start):
        if thread.name == "planner-search":
            raise RuntimeError("can't start new thread")
        start(thread)

    problem = partial(generate, "fellowship", rows=12, cols=12, seed=3, counts={"members": 4})
    config = SearchConfig(first_turn=20, first_turn_share=0, **AT_ONCE).switching_off("tour")
    one = solve(problem(), config=config, threads=1)
    monkeypatch.setattr(threading.Thread, "start", start)
    assert is_distributed(one) and outcome(solve(problem(), config=config, threads=3)) == outcome(one)


def test_a_search_is_not_copied_into_shards_that_would_not_fit(monkeypatch):
    config = SearchConfig(distribution_work=20_000, least_distributed_bits=0, least_layer_work=0)
    for left in (10_000, 10**9):
        monkeypatch.setattr(Limits, "bytes_left", left)
        result = solve(LAMPS.problem(), search="ucs", config=config, max_expanded=10_000)
        assert is_distributed(result) == (left == 10**9)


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
