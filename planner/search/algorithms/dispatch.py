"""Each search of `SEARCHES`, put together from the core's parts."""

from contextlib import suppress

from planner.limits import LimitReached, Limits
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._grid_astar import GridAStar
from planner.search.explanation import Explanation
from planner.search.heuristics._alt import ALT
from planner.search.heuristics.grid_distance import geometry
from planner.search.progress import Engine, Progress
from planner.search.translate._goal import Goal
from planner.search.translate.task import GroundTask

_QUERIES_PER_LANDMARK = 25
_MOST_LANDMARKS = 8  # One cache line a cell. Twice as many were no faster.
_LANDMARK_ENTRIES = 32_000_000  # Of eight bytes.


def run_search(
    name: str, weight: float, task: GroundTask, goal: Goal, start: bytes, progress: Progress
) -> None:
    """Leaves a plan in `progress` if there is one. Only the chosen search's modules are imported."""
    if name in ("bfs", "ids"):
        _fewest_moves(name, task, goal, start, progress)
    elif name == "ucs":
        _run_to_end(BestFirst(task.moves(goal), None, start), progress, 1)
        progress.promised = True
    elif not all(goal.facts.values()):
        return  # The goal asks for a value that no move gives.
    elif name == "astar" and task.is_route:
        _route(task, goal, start, progress)
    elif name == "idastar":
        from planner.search.algorithms._iterative_deepening import IterativeDeepening
        from planner.search.algorithms.informed import search_informed

        search_informed(
            task, goal, start, progress, lambda g: IterativeDeepening(g.space, g.bound, start), optimal=True
        )
    else:
        from planner.search.algorithms.informed import search_informed

        factor = {"astar": 1, "wastar": weight, "greedy": None}[name]
        search_informed(
            task, goal, start, progress, lambda g: BestFirst(g.space, g.bound, start, factor), factor == 1
        )


def _run_to_end(engine: Engine, progress: Progress, unit: int) -> None:
    try:
        progress.run(engine)
    finally:
        progress.learn(engine.lower_bound() * unit)
    if engine.found >= 0:
        progress.plan = engine.plan(engine.found)


def _fewest_moves(name: str, task: GroundTask, goal: Goal, start: bytes, progress: Progress) -> None:
    from planner.search.algorithms._breadth_first import BreadthFirst
    from planner.search.algorithms._iterative_deepening import IterativeDeepening

    space = task.moves(goal)
    _run_to_end(
        BreadthFirst(space, start) if name == "bfs" else IterativeDeepening(space, None, start),
        progress,
        task.least_cost,
    )
    progress.promised = task.equal_costs


def _route(task: GroundTask, goal: Goal, start: bytes, progress: Progress) -> None:
    assert task.diagrams
    if task.routes is None:
        task.routes = GridAStar(task.diagrams, task.meter)
        _place_landmarks(task, task.routes, progress.journal)
    task.routes.begin(task.layout.unpack(start)[0], goal, geometry(task, goal))
    _run_to_end(task.routes, progress, 1)
    progress.promised = True


def _place_landmarks(task: GroundTask, routes: GridAStar, journal: Explanation) -> None:
    """They serve the whole family, so one query's limits must not founder on them: it then does without."""
    assert task.diagrams
    problem, left = task.problem, journal.limits.seconds_left
    affordable = _LANDMARK_ENTRIES // (problem.rows * problem.columns)
    if count := min(_MOST_LANDMARKS, affordable, problem.family.size // _QUERIES_PER_LANDMARK):
        task.meter.restart(Limits(left and left / 2).within(journal.limits))
        with journal.timing("landmarks"), suppress(LimitReached):
            routes.landmarks = ALT(task.diagrams, count, task.meter)
            journal.note("landmarks", f"{count}, shared by {problem.family.size:,} queries")
        task.meter.restart(journal.limits)
