"""External planners, run in a process that can always be stopped."""

import time

from planner.crosscheck.answers import Answer, LibraryVerdict
from planner.crosscheck.programs import PROGRAMS, driver_of
from planner.crosscheck.worker import validate_and_solve
from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.pddl.strips import GroundAction, StripsTask
from planner.system.limits import LimitReached, Limits
from planner.system.processes import Worker

DEFAULT_ENGINE = "fast-downward"


def require_engine(name: str) -> None:
    """Refuses, before any work is done, an engine that is not installed."""
    if program := PROGRAMS.get(name):
        if driver_of(program) is None:
            raise _missing(name, f'in a clone of this project, run: pip install ".[{program.extra}]"')
        return
    from unified_planning.engines.factory import DEFAULT_ENGINES
    from unified_planning.environment import get_environment

    factory = get_environment().factory
    planners = [engine for engine in factory.engines if factory.engine(engine).is_oneshot_planner()]
    if name in planners:
        return
    if name in DEFAULT_ENGINES and name not in factory.engines:
        raise _missing(name, f"run: pip install {DEFAULT_ENGINES[name][0].split('.')[0].replace('_', '-')}")
    plain = [engine for engine in planners if "[" not in engine]
    hint = did_you_mean(name, {*plain, *PROGRAMS}, f"try {listed(plain or PROGRAMS)}")
    raise InputError(f"unified-planning has no planner called `{name}`", hint=hint)


def _missing(name: str, hint: str) -> InputError:
    return InputError(f"the engine `{name}` is not installed", hint=hint)


def consult(
    task: StripsTask, engine: str | None, plan: list[GroundAction] | None, limits: Limits
) -> tuple[LibraryVerdict | None, Answer]:
    """Validates a plan, if there is one, and then runs an engine, if there is one. Limits end in an answer."""
    began, validation, job = time.monotonic(), None, (task, plan, engine)
    try:
        with limits.uninterrupted(), Worker(validate_and_solve, *job, runs_programs=True) as worker:
            if plan is not None:
                validation = worker.receive(limits)
            return validation, worker.receive(limits) if engine else Answer()
    except LimitReached as reached:
        return validation, Answer(seconds=time.monotonic() - began, limit=reached.limit)
    except ChildProcessError as error:
        reason = f"it stopped without an answer: {error}"
        return validation, Answer(seconds=time.monotonic() - began, reason=reason)
