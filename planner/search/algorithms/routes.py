"""A* for tasks whose whole state is one mover's cell. The queries of one family share its tables."""

from contextlib import suppress

from planner.limits import LimitReached, Limits
from planner.search.algorithms._grid_astar import GridAStar
from planner.search.containers._meter import Meter
from planner.search.explanation import Explanation
from planner.search.heuristics._alt import ALT
from planner.search.heuristics.grid_distance import grid_distances
from planner.search.progress import Progress
from planner.search.translate.goal import goal_test
from planner.search.translate.task import GroundTask

_QUERIES_PER_LANDMARK = 25
_MOST_LANDMARKS = 8  # One cache line a cell. Twice as many were no faster.
_LANDMARK_ENTRIES = 32_000_000  # Of eight bytes.


def find_route(task: GroundTask, progress: Progress) -> None:
    cache = task.problem.family.cache
    shared = cache.get(GroundTask)
    is_shared = shared is not None and shared.diagrams is task.diagrams
    search = (
        cache.pop(GridAStar, None) if is_shared else None
    )  # Taken out while in use, so no two threads share it.
    if search is None:
        search = GridAStar(task.diagrams, task.problem.columns)
        search.landmarks = _landmarks(task, progress.explanation) if is_shared else None
    goal = goal_test(task.goal, task.layout, task.variables, progress.meter)
    distance = next(iter(grid_distances(task)), None)
    search.begin(task.layout.unpack(task.start)[0], goal, distance, progress.meter, progress.observer)
    try:
        progress.run_to_end(search)
        progress.is_proved = True
    finally:
        if is_shared:
            cache[GridAStar] = search


def _landmarks(task: GroundTask, explanation: Explanation) -> ALT | None:
    """They serve the whole family, so one query's limits must not founder on them: it then does without."""
    problem, left = task.problem, explanation.limits.seconds_left
    affordable = _LANDMARK_ENTRIES // (problem.rows * problem.columns)
    if count := min(_MOST_LANDMARKS, affordable, problem.family.size // _QUERIES_PER_LANDMARK):
        with explanation.timing("ALT"), suppress(LimitReached):
            landmarks = ALT(task.diagrams, count, Meter(Limits(left and left / 2).within(explanation.limits)))
            explanation.note("ALT", f"{count} landmarks, shared by {problem.family.size:,} queries")
            return landmarks
    return None
