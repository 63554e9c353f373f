"""Runs a search that uses a bound, taking turns between searching and deriving better guidance."""

from collections.abc import Callable
from contextlib import suppress

from planner.limits import LimitReached
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms.anytime import AnytimeSearch
from planner.search.heuristics.schedule import Guide, Schedule
from planner.search.progress import Engine, Progress
from planner.search.translate._goal import Goal
from planner.search.translate.task import GroundTask

_FIRST_BUDGET = 100_000  # A few milliseconds.
_GROWTH = 4
_SEARCH_SHARE = 2
_WAITING_SHARE = 4  # While a far better bound is being built, the search gets one part in this many.
_FINDER_SHARE = 16  # Likewise, of the search's work.
_FIRST_PLAN_SHARE = 4


def search_informed(
    task: GroundTask,
    goal: Goal,
    start: bytes,
    progress: Progress,
    make: Callable[[Guide], Engine],
    optimal: bool,
) -> None:
    """Budgets grow geometrically, so all that is thrown away is within a constant factor of what is needed."""
    ladder, finder = Schedule(task, goal, start, progress.journal), AnytimeSearch(task, goal, start, progress)
    engine: Engine | None = None
    budget = _FIRST_BUDGET
    try:
        while True:
            with progress.journal.limits.enforced():  # Deriving bounds runs Python code as well.
                improved = ladder.climb(budget)
            if improved or engine is None:
                engine = None  # Frees the old search first.
                engine = make(ladder.guide)
                progress.learn(ladder.guide.bound.at(start) or 0)
            work = budget // _WAITING_SHARE if ladder.pending else _SEARCH_SHARE * budget
            if budget > _FIRST_BUDGET:
                finder.work(ladder.guide, work // (_FINDER_SHARE if progress.plan else _FIRST_PLAN_SHARE))
            if optimal and finder.cost is not None and isinstance(engine, BestFirst):
                engine.cutoff = finder.cost
            try:
                if progress.run(engine, work):
                    break
            finally:
                progress.learn(engine.lower_bound() if not engine.exhausted else finder.cost or 0)
            budget *= _GROWTH
    except LimitReached as reached:
        if reached.limit == "memory" and progress.plan is None:
            engine = None
            reached.__traceback__ = None  # Its frames hold the search's memory.
            with suppress(LimitReached):
                finder.work(ladder.guide, _GROWTH * budget)
        raise
    if engine.found >= 0:
        progress.plan = engine.plan(engine.found)
    progress.promised = optimal
