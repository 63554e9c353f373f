"""Builders have no bearing on each other, and evaluators of one table none on each other."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest
from helpers.search_support import Compiled

from benchmarks.work import TASKS, recorded_tasks
from planner import load
from planner.control._meter import Meter
from planner.control.budget import finish
from planner.search.algorithms._best_first import BestFirst
from planner.search.schedule.catalogue import first_builders, second_builders
from planner.search.schedule.reductions import SymmetryBuilder
from planner.system.limits import Limits

pytestmark = pytest.mark.slow
QUICK = [task for task in recorded_tasks() if task.work < 4_500_000]
BUILDERS = {builder.topic for builder in first_builders() + second_builders()} - {"macro moves"}


def topics(result, *, used):
    notes = dict(line.rsplit(" (", 1)[0].split(": ", 1) for line in result.explanation)
    return {
        topic: text
        for topic, text in notes.items()
        if topic in BUILDERS and (text != "tried, not used") == used
    }


@pytest.mark.parametrize("task", QUICK, ids=lambda task: task.file)
def test_builders_that_are_not_used_do_not_change_which_others_are(task):
    default = task.solve()
    adopted = topics(default, used=True)
    alone = task.solve(tuple(BUILDERS - adopted.keys()))
    assert topics(alone, used=True) == adopted
    assert alone.states_by_part.get("search") == default.states_by_part.get("search")


def search_on_a_fork(compiled, successors, heuristic, symmetries):
    meter = Meter(Limits())
    forks = [part and part.fork(meter) for part in (successors, heuristic, symmetries)]
    search = BestFirst(forks[0], forks[1], compiled.task.start, 1, None, forks[2])
    search.advance(1500, 10**12)
    return meter.done, [search.node(state) for state in range(search.size)]


@pytest.mark.parametrize(
    ("name", "domain", "wanted"),
    [
        ("crumbs", None, {"tour", "pattern database"}),
        ("sokoban-store", "sokoban", {"matching", "perimeter"}),
        ("tiles-3x4-1", "tiles", {"cost partitioning", "disjoint patterns", "perimeter"}),
        ("paint", None, {"dead ends", "potentials"}),
        ("vault-15x21-2", "vault", {"pattern database"}),
        ("boulders-9x10-2", "boulders", {"pattern database"}),
    ],
)
def test_threads_that_share_tables_search_as_one_alone_does(name, domain, wanted):
    compiled, found = Compiled(load(TASKS / f"{name}.txt", domain=domain), worthwhile_symmetry=1), set()
    reduction = SymmetryBuilder(compiled.resources)
    finish(reduction.steps())
    macro_moves = finish(compiled.resources.macro_moves())
    successors = macro_moves.successors if macro_moves else compiled.moves
    for kind in first_builders() + second_builders():
        for builder in islice(compiled.candidates(kind, work=3_000_000), 1) if kind.topic in wanted else ():
            parts = compiled, successors, builder.heuristic, reduction.symmetries
            with ThreadPoolExecutor(3) as pool:
                together = [pool.submit(search_on_a_fork, *parts) for _ in range(3)]
            assert [future.result() for future in together] == [search_on_a_fork(*parts)] * 3
            found.add(kind.topic)
    assert found == wanted
