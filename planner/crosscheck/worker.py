"""The process in which unified-planning validates a plan, and an engine runs."""

import gc
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from planner.crosscheck.answers import NO_PLAN_FOUND, Answer, LibraryVerdict, failure
from planner.crosscheck.programs import PROGRAMS, run_program
from planner.pddl.strips import GroundAction, StripsTask
from planner.system.processes import Connection
from planner.system.streams import silence

_UNSUPPORTED = Answer(reason="it does not support this kind of problem")
_WITHOUT_PLAN = {
    "UNSOLVABLE_PROVEN": Answer(proved=True),
    "UNSOLVABLE_INCOMPLETELY": Answer(reason=NO_PLAN_FOUND),
    "UNSUPPORTED_PROBLEM": _UNSUPPORTED,
    "TIMEOUT": Answer(limit="time"),
    "MEMOUT": Answer(limit="memory"),
}


def validate_and_solve(
    connection: Connection, task: StripsTask, plan: list[GroundAction] | None, engine: str | None
) -> None:
    """Sends a `LibraryVerdict`, if there is a plan, and then an `Answer`, if there is an engine."""
    os.chdir(tempfile.gettempdir())  # The worker's own folder, which is removed with it.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    silence(1, 2)
    gc.set_threshold(100_000)  # Importing the library makes many objects and no garbage.
    # A program runs beside the validation. The library's own engines wait, since it is not safe for threads.
    running = ThreadPoolExecutor().submit(_answer, engine, task) if engine in PROGRAMS else None
    if plan is not None:
        connection.send(_validated(task.restricted_to(plan), plan))
    if engine:
        connection.send(running.result() if running else _answer(engine, task))


def _answer(engine: str, task: StripsTask) -> Answer:
    began = time.monotonic()
    answer = run_program(PROGRAMS[engine], task) if engine in PROGRAMS else library_answer(engine, task)
    return answer._replace(seconds=time.monotonic() - began)


def _validated(task: StripsTask, plan: list[GroundAction]) -> LibraryVerdict:
    from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus

    from planner.pddl.unified import LibraryModel

    model = LibraryModel(task)
    result = SequentialPlanValidator().validate(model.problem, model.plan(plan))
    if result.status is not ValidationResultStatus.VALID:
        return LibraryVerdict(" ".join(entry.message for entry in result.log_messages), None)
    (cost,) = result.metric_evaluations.values()
    return LibraryVerdict(None, int(cost))


def library_answer(name: str, task: StripsTask) -> Answer:
    """From any planner that unified-planning has, with its defaults."""
    from unified_planning.engines import OptimalityGuarantee

    from planner.pddl.unified import LibraryModel

    problem = LibraryModel(task).problem
    problem.environment.credits_stream = None
    with problem.environment.factory.OneshotPlanner(name=name) as engine:
        if not engine.supports(problem.kind):
            return _UNSUPPORTED
        result = engine.solve(problem)
        promises = engine.satisfies(OptimalityGuarantee.SOLVED_OPTIMALLY)
    if result.plan is not None:
        actions = result.plan.actions
        steps = [GroundAction(step.action.name, tuple(map(str, step.actual_parameters))) for step in actions]
        return Answer(steps, proved=promises and result.status.name == "SOLVED_OPTIMALLY")
    log = "\n".join(entry.message for entry in result.log_messages or ())
    return _WITHOUT_PLAN.get(result.status.name, Answer(reason=failure(log)))
