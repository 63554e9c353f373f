"""The process in which unified-planning validates a plan and runs an engine."""

import os
import subprocess
import tempfile
import time
from typing import Any

from planner.pddl.strips import Ground, Task
from planner.processes import Connection

# A* with an admissible bound is optimal, although the library calls every configured search "satisficing".
# The library's own optimal choice, LM-cut, is many times slower on grids than no bound at all.
_BLIND = {"fast_downward_search_config": "astar(blind())"}
_EXHAUSTED = "Completely explored state space -- no solution!"  # Older releases prove it, but only say so.
_ALIASES = {"symk": "symk-opt"}  # The same search, but only this one promises optimality.
_LIMITS = {"TIMEOUT": "time", "MEMOUT": "memory"}
_REASONS = {
    "UNSOLVABLE_INCOMPLETELY": "it found no plan, but does not claim that there is none",
    "UNSUPPORTED_PROBLEM": "it does not support this kind of problem",
}


def validate_and_solve(
    connection: Connection, task: Task, plan: list[Ground] | None, engine: str | None
) -> None:
    """Sends the fields of a `Validation`, if there is a plan, and then those of an `Answer`."""
    _confine_engines()
    from planner.pddl.unified import Model

    model = Model(task.lifted).add_map(task)
    if plan is not None:
        connection.send(_validated(model.problem, model.plan(plan)))
    connection.send(_solved(model.problem, engine) if engine else {})


def _confine_engines() -> None:
    """Keeps their files in the worker's folder, their processes in its group, and their output off the screen."""

    class InThisGroup(subprocess.Popen[Any]):
        """unified-planning would start each engine in a session of its own."""

        def __init__(self, *args: Any, **options: Any) -> None:
            options["start_new_session"] = False
            super().__init__(*args, **options)

    subprocess.Popen = InThisGroup  # type: ignore[misc]
    os.chdir(tempfile.gettempdir())
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)


def _validated(problem: Any, plan: Any) -> dict[str, Any]:
    from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus

    result = SequentialPlanValidator().validate(problem, plan)
    if result.status is not ValidationResultStatus.VALID:
        return {"fault": " ".join(entry.message for entry in result.log_messages), "cost": None}
    (cost,) = result.metric_evaluations.values()
    return {"fault": None, "cost": int(cost)}


def _solved(problem: Any, name: str) -> dict[str, Any]:
    from unified_planning.engines import OptimalityGuarantee

    from planner.pddl.unified import steps_of

    problem.environment.credits_stream = None
    blind, began = name == "fast-downward", time.monotonic()
    choice = {"name": _ALIASES.get(name, name), "params": _BLIND if blind else {}}
    with problem.environment.factory.OneshotPlanner(**choice) as engine:
        if not engine.supports(problem.kind):
            return {"reason": _REASONS["UNSUPPORTED_PROBLEM"]}
        result = engine.solve(problem)
        promises = engine.satisfies(OptimalityGuarantee.SOLVED_OPTIMALLY)
    status, log = result.status.name, "\n".join(entry.message for entry in result.log_messages or ())
    answer = {"seconds": time.monotonic() - began}
    if result.plan is not None:
        proved = (status == "SOLVED_SATISFICING" and blind) or (status == "SOLVED_OPTIMALLY" and promises)
        return answer | {"plan": steps_of(result.plan), "proved": proved}
    if status == "UNSOLVABLE_PROVEN" or (status == "UNSOLVABLE_INCOMPLETELY" and blind and _EXHAUSTED in log):
        return answer | {"proved": True}
    if status in _LIMITS:
        return answer | {"limit": _LIMITS[status]}
    last_words = [line.strip() for line in log.splitlines() if line.strip()][-1:]
    return answer | {"reason": _REASONS.get(status) or ": ".join(["it failed", *last_words])}
