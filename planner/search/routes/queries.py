"""Searches for tasks whose whole state is one mover's cell. The queries of one family share their tables."""

from contextlib import suppress
from functools import cached_property
from math import isqrt
from typing import TYPE_CHECKING

from planner.control._meter import Meter, OverBudget
from planner.grounding.goal import Goal, goal_test
from planner.grounding.task import GroundTask
from planner.grounding.translation import Translation
from planner.grounding.translator import SHARED_TRANSLATION
from planner.language.diagnostics import counted
from planner.model.family import PerFamily
from planner.search.heuristics.grid_distance import grid_distances
from planner.search.progress import Progress
from planner.search.routes._alt import Landmarks
from planner.search.routes._grid_astar import GridAStar
from planner.system.limits import LimitReached, Limits

if TYPE_CHECKING:
    from planner.search.routes._hierarchy import HierarchySearch

_BYTES_PER_MOVE = 64  # In a hierarchy: its edge, and about one shortcut.


def find_route(translation: Translation, progress: Progress) -> None:
    task, family = translation.task, translation.problem.family
    shared = SHARED_TRANSLATION.get(family)
    if shared is None or shared.task.diagrams is not task.diagrams:
        _Router(task, 1, progress).run(task, progress)
        return
    router = _SHARED_ROUTER.take(family)  # Taken out while in use, so that no two threads share it.
    if router is None or (router.config, router.queries) != (progress.config, family.size):
        del router  # Frees the old tables first.
        router = _Router(task, family.size, progress)
    try:
        router.run(task, progress)
    finally:
        _SHARED_ROUTER.put(family, router)


class _Router:
    """Has a contraction hierarchy if the queries will pay for one, and otherwise landmarks."""

    def __init__(self, task: GroundTask, queries: int, progress: Progress) -> None:
        self.diagrams, self.columns, self.queries, self.config = (
            task.diagrams,
            task.columns,
            queries,
            progress.config,
        )
        self.contracted = _contracted(task, queries, progress)
        self.landmarks = None if self.contracted else _landmarks(task, queries, progress)

    @cached_property
    def astar(self) -> GridAStar:
        search = GridAStar(self.diagrams, self.columns)
        search.landmarks = self.landmarks
        return search

    def run(self, task: GroundTask, progress: Progress) -> None:
        (start,), ends = task.layout.unpack(task.start), task.goal.facts.get(0, frozenset())
        # An observer draws the search, and should see it set out from the start and go cell by cell.
        may_start_at_goal = bool(ends) and task.goal.is_facts and not progress.observer
        if self.contracted and may_start_at_goal:
            note = f"{self.contracted.hierarchy.shortcuts:,} shortcuts, shared by {self.queries:,} queries"
            progress.explanation.note("contraction hierarchy", note)
            self.contracted.begin(start, ends, progress.meter)
            progress.run_to_end(self.contracted)
        else:
            self._run_astar(task, start, ends, may_start_at_goal, progress)
        progress.is_proved = True

    def _run_astar(
        self, task: GroundTask, start: int, ends: frozenset[int], may_reverse: bool, progress: Progress
    ) -> None:
        search = self.astar
        search.is_reversed = False
        if self.landmarks and len(ends) == 1:
            (end,) = ends
            note = f"{counted(self.landmarks.count, 'landmark')}, shared by {self.queries:,} queries"
            if may_reverse and self.landmarks.is_better_reversed(start, end):
                start, task, search.is_reversed = end, task._replace(goal=Goal({0: frozenset([start])})), True
                note += "; searched from the goal"
            progress.explanation.note("ALT", note)
        goal = goal_test(task.goal, task.layout, task.variables, progress.meter)
        distances = grid_distances(task) if progress.config.uses("grid distance") else []
        search.begin(start, goal, next(iter(distances), None), progress.meter, progress.observer)
        progress.run_to_end(search)


_SHARED_ROUTER = PerFamily[_Router]()


def _contracted(task: GroundTask, queries: int, progress: Progress) -> "HierarchySearch | None":
    config = progress.config
    work_per_move = queries * config.contraction_work
    if work_per_move < 1 or not config.uses("contraction hierarchy"):
        return None
    from planner.search.routes._hierarchy import Hierarchy, HierarchySearch, count_moves

    meter, most_bytes = _means(progress)
    with progress.explanation.timing("contraction hierarchy"), suppress(LimitReached, OverBudget):
        moves, least_work = count_moves(task.diagrams, meter)
        if least_work <= work_per_move * moves and moves * _BYTES_PER_MOVE <= most_bytes:
            meter.allow(int(work_per_move * moves))
            return HierarchySearch(Hierarchy(task.diagrams, config.most_witness_cells, meter))
    return None


def _landmarks(task: GroundTask, queries: int, progress: Progress) -> Landmarks | None:
    config = progress.config
    # Each costs one search of the whole map, and saves every query less than the one before it did.
    count = min(config.most_landmarks, queries // config.queries_per_landmark, isqrt(queries // 3))
    if count and config.uses("ALT"):
        with progress.explanation.timing("ALT"), suppress(LimitReached):
            return Landmarks(task.diagrams, count, *_means(progress))
    return None


def _means(progress: Progress) -> tuple[Meter, int]:
    """A meter and some bytes. Tables serve the whole family, so one query's limits must not founder on them."""
    config, limits = progress.config, progress.explanation.limits
    left = limits.seconds_left
    most_bytes = int(min(config.most_landmark_bytes, config.landmark_memory_share * limits.most_bytes))
    return Meter(Limits(left and left / 2).within(limits)), most_bytes
