"""A* for tasks whose whole state is one mover's cell. The queries of one family share its tables."""

from contextlib import suppress
from math import isqrt

from planner.control._meter import Meter
from planner.control.config import SearchConfig
from planner.control.explanation import Explanation
from planner.grounding.goal import Goal, goal_test
from planner.grounding.task import GroundTask
from planner.grounding.translation import Translation
from planner.grounding.translator import SHARED_TRANSLATION
from planner.model.family import PerFamily
from planner.search.heuristics.grid_distance import grid_distances
from planner.search.progress import Progress
from planner.search.routes._alt import Landmarks
from planner.search.routes._grid_astar import GridAStar
from planner.system.limits import LimitReached, Limits

_SHARED_SEARCH = PerFamily[GridAStar]()


def find_route(translation: Translation, progress: Progress) -> None:
    task, family = translation.task, translation.problem.family
    shared = SHARED_TRANSLATION.get(family)
    is_shared = shared is not None and shared.task.diagrams is task.diagrams
    # Taken out while in use, so that no two threads share it.
    search = _SHARED_SEARCH.take(family) if is_shared else None
    if search is None:
        search = GridAStar(task.diagrams, task.columns)
        if is_shared and progress.config.uses("ALT"):
            search.landmarks = _landmarks(task, family.size, progress.explanation, progress.config)
    try:
        _run(search, task, family.size, progress)
    finally:
        if is_shared:
            _SHARED_SEARCH.put(family, search)


def _run(search: GridAStar, task: GroundTask, queries: int, progress: Progress) -> None:
    (start,), ends = task.layout.unpack(task.start), task.goal.facts.get(0, frozenset())
    search.is_reversed = False
    if search.landmarks and len(ends) == 1:
        (end,) = ends
        count = search.landmarks.count
        note = f"{count} landmark{'s' if count > 1 else ''}, shared by {queries:,} queries"
        # An observer draws the search, and should see it set out from the start.
        if task.goal.is_facts and not progress.observer and search.landmarks.is_better_reversed(start, end):
            start, task, search.is_reversed = end, task._replace(goal=Goal({0: frozenset([start])})), True
            note += "; searched from the goal"
        progress.explanation.note("ALT", note)
    goal = goal_test(task.goal, task.layout, task.variables, progress.meter)
    distances = grid_distances(task) if progress.config.uses("grid distance") else []
    search.begin(start, goal, next(iter(distances), None), progress.meter, progress.observer)
    progress.run_to_end(search)
    progress.is_proved = True


def _landmarks(
    task: GroundTask, queries: int, explanation: Explanation, config: SearchConfig
) -> Landmarks | None:
    """They serve the whole family, so one query's limits must not founder on them: it then does with fewer."""
    limits = explanation.limits
    # Each costs one search of the whole map, and saves every query less than the one before it did.
    if count := min(config.most_landmarks, queries // config.queries_per_landmark, isqrt(queries // 3)):
        left = limits.seconds_left
        most_bytes = int(min(config.most_landmark_bytes, config.landmark_memory_share * limits.most_bytes))
        with explanation.timing("ALT"), suppress(LimitReached):
            return Landmarks(
                task.diagrams, count, Meter(Limits(left and left / 2).within(limits)), most_bytes
            )
    return None
