"""The process in which unified-planning validates a plan and runs an engine."""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from planner.language.diagnostics import Source
from planner.pddl.plans import steps_in
from planner.pddl.strips import GroundAction, StripsTask
from planner.system.processes import Connection

# A* with an admissible bound is optimal, although the library calls every configured search "satisficing".
# The library's own optimal choice, LM-cut, is many times slower on grids than no bound at all.
_BLIND = {"fast_downward_search_config": "astar(blind())"}
_EXHAUSTED = "Completely explored state space -- no solution!"  # Older releases prove it, but only say so.
_ALIASES = {"symk": "symk-opt"}  # The same search, but only this one promises optimality.
_READ_OUR_FILES = ("fast-downward", "symk")
_LIMITS = {"TIMEOUT": "time", "MEMOUT": "memory"}
_REASONS = {
    "UNSOLVABLE_INCOMPLETELY": "it found no plan, but does not claim that there is none",
    "UNSUPPORTED_PROBLEM": "it does not support this kind of problem",
}


def validate_and_solve(
    connection: Connection, task: StripsTask, plan: list[GroundAction] | None, engine: str | None
) -> None:
    """Sends the fields of a `LibraryVerdict`, if there is a plan, and then those of an `Answer`."""
    _confine_engines()
    if plan is not None:
        connection.send(_validated(task.restricted_to(plan), plan))
    connection.send(_solved(task, engine) if engine else {})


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


def _validated(task: StripsTask, plan: list[GroundAction]) -> dict[str, Any]:
    from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus

    from planner.pddl.unified import Model

    model = Model(task)
    result = SequentialPlanValidator().validate(model.problem, model.plan(plan))
    if result.status is not ValidationResultStatus.VALID:
        return {"fault": " ".join(entry.message for entry in result.log_messages), "cost": None}
    (cost,) = result.metric_evaluations.values()
    return {"fault": None, "cost": int(cost)}


def _solved(task: StripsTask, name: str) -> dict[str, Any]:
    from unified_planning.engines import OptimalityGuarantee

    from planner.pddl.unified import Model, steps_of

    reads_files = name.removesuffix("-opt") in _READ_OUR_FILES
    problem = Model(task).problem
    problem.environment.credits_stream = None
    blind, began = name == "fast-downward", time.monotonic()
    choice = {"name": _ALIASES.get(name, name), "params": _BLIND if blind else {}}
    with problem.environment.factory.OneshotPlanner(**choice) as engine:
        if not engine.supports(problem.kind):
            return {"reason": _REASONS["UNSUPPORTED_PROBLEM"]}
        steps = _hand_over_files(engine, task) if reads_files else None
        result = engine.solve(problem)
        promises = engine.satisfies(OptimalityGuarantee.SOLVED_OPTIMALLY)
    status, log = result.status.name, "\n".join(entry.message for entry in result.log_messages or ())
    answer = {"seconds": time.monotonic() - began}
    if result.plan is not None:
        proved = (status == "SOLVED_SATISFICING" and blind) or (status == "SOLVED_OPTIMALLY" and promises)
        return answer | {"plan": steps_of(result.plan) if steps is None else steps, "proved": proved}
    if status == "UNSOLVABLE_PROVEN" or (status == "UNSOLVABLE_INCOMPLETELY" and blind and _EXHAUSTED in log):
        return answer | {"proved": True}
    if status in _LIMITS:
        return answer | {"limit": _LIMITS[status]}
    last_words = [line.strip() for line in log.splitlines() if line.strip()][-1:]
    return answer | {"reason": _REASONS.get(status) or ": ".join(["it failed", *last_words])}


def _hand_over_files(engine: Any, task: StripsTask) -> list[GroundAction]:
    """Makes an engine solve the export's own files. The list that is returned receives its plan.

    On a large map the library takes far longer to build and write a problem than the engine takes to solve it.
    """
    from unified_planning.plans import SequentialPlan

    from planner.pddl.writer import domain_text, problem_text

    steps: list[GroundAction] = []
    command = engine._get_cmd

    def with_our_files(domain: str, problem: str, plan: str) -> Any:
        Path(domain).write_text(domain_text(task.lifted), "ascii")
        Path(problem).write_text(problem_text(task), "ascii")
        return command(domain, problem, plan)

    def read_plan(_: Any, plan: str, *__: Any) -> Any:
        steps.extend(step for step, _ in steps_in(Source(plan, Path(plan).read_text("ascii"))))
        return SequentialPlan([])

    engine._get_cmd, engine._plan_from_file = with_our_files, read_plan
    return steps
