"""The front of the native back end: options in, a replayed and checked `Result` out."""

from array import array
from collections.abc import Sequence
from math import isfinite
from typing import Any

from planner import limits as run_limits
from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.limits import LimitReached
from planner.model.problem import Problem, require_problem
from planner.model.state import State
from planner.search.algorithms.dispatch import run_search
from planner.search.containers._vectors import MOST_COST, Ints
from planner.search.explanation import Explanation
from planner.search.progress import Progress
from planner.search.result import SEARCHES, Result
from planner.search.translate.goals import ground_goal
from planner.search.translate.task import GroundTask

DEFAULT_WEIGHT = 2.0


def solve(
    problem: Problem,
    *,
    search: str = "astar",
    weight: float | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    max_expanded: int | None = None,
    start: State | None = None,
) -> Result:
    """Finds a plan from `start`, by default the problem's own, or proves that there is none.

    `weight` is for `wastar`. `time_limit` is in seconds and `memory_limit` in megabytes. At a limit, the
    status is `gave-up`, with the best plan found if any and a proved lower bound.
    """
    return _solve(problem, None, search, weight, time_limit, memory_limit, max_expanded, start)


def trace(problem: Problem, **options: Any) -> tuple[Result, Sequence[int]]:
    """Like `solve`, with the agent's cell in each state that was expanded, in order."""
    trail = Ints()
    return _solve(problem, trail, **options), array("i", trail.tobytes())


def _solve(
    problem: Problem,
    trail: Ints | None,
    search: str = "astar",
    weight: float | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    max_expanded: int | None = None,
    start: State | None = None,
) -> Result:
    require_problem(problem)
    check_options(search, weight, time_limit=time_limit, memory_limit=memory_limit, max_expanded=max_expanded)
    if start is not None:
        problem.require_own(start)
    start = start or problem.initial
    with run_limits.applying(time_limit, memory_limit) as limits:
        limit = task = None
        progress = Progress(Explanation(limits), max_expanded, trail)
        try:
            with limits.enforced():  # The core checks the limits itself, but compiling runs Python code too.
                task = _task_for(problem, start, progress.journal)
                goal, packed = ground_goal(task, problem), task.pack(start)
            run_search(search, weight or DEFAULT_WEIGHT, task, goal, packed, progress)
        except LimitReached as reached:
            limit = reached.limit
        except MemoryError:
            limit = "memory"
        if task and task.is_route and not task.fields:
            problem.family.cache[GroundTask] = task
        progress.journal.note("search", f"{search}, {progress.expanded:,} states expanded")
        return conclude(problem, start, progress, limit, proves=search not in ("bfs", "ids"))


def check_options(search: str, weight: float | None, **limits: float | None) -> None:
    if search not in SEARCHES:
        hint = did_you_mean(str(search), SEARCHES, f"choose {listed(SEARCHES)}")
        raise InputError(f"there is no search called `{search}`", hint=hint)
    if weight is not None and search != "wastar":
        raise InputError(f"`{search}` takes no weight", hint="a weight goes with the search `wastar`")
    if weight is not None and not (isfinite(weight) and weight >= 1):
        raise InputError(f"the weight must be 1 or more, not {weight}")
    for name, limit in limits.items():
        if limit is not None and not limit >= 0:
            raise InputError(f"`{name}` must be 0 or more, not {limit}")


def _task_for(problem: Problem, start: State, journal: Explanation) -> GroundTask:
    """The family's task if there is one. It is taken out while in use, so that threads never share it."""
    task: GroundTask = problem.family.cache.pop(GroundTask, None) or GroundTask(problem, start, journal)
    task.meter.restart(journal.limits)
    return task


def conclude(
    problem: Problem, start: State, progress: Progress, limit: str | None, *, proves: bool
) -> Result:
    """Replays the plan on the interpreter, which shares nothing with the search, before anything is claimed."""
    moves = cost = None
    if progress.plan is not None:
        labels = list(problem.domain.moves)
        moves = [labels[number] for number in progress.plan]
        state, cost, _, _ = problem.interpreter.replay(moves, start)
        if state is None or not problem.interpreter.is_goal(state):
            raise RuntimeError("the search returned a plan that the rules reject")
        if cost > MOST_COST:
            hint = "a plan may cost up to 5e17 in whole numbers, or 5e7 if any cost is fractional"
            raise InputError(
                "the costs are too large to add up exactly", hint=hint, file=problem.map.source.name
            )
        if cost < progress.lower_bound or (progress.promised and cost != progress.lower_bound):
            raise RuntimeError("the search and the rules disagree on the cost of a plan")
    optimal = progress.promised or (proves and not limit and cost == progress.lower_bound)
    return Result(
        status="gave-up" if limit else "unsolvable" if moves is None else "solved",
        domain=problem.domain.name,
        moves=moves,
        cost=None if cost is None else problem.cost_value(cost),
        optimal=moves is not None and optimal,
        lower_bound=problem.cost_value(progress.lower_bound) if limit or moves is not None else None,
        expanded=progress.expanded,
        generated=progress.generated,
        seconds=progress.journal.elapsed,
        limit=limit,
        explanation=progress.journal.lines(),
        _problem=problem,
        _start=start,
    )
