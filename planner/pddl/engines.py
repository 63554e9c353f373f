"""External planners, run through unified-planning in a process that can always be stopped."""

import json
import os
import pickle
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from tempfile import gettempdir
from typing import Any, NamedTuple

from planner.files import writing
from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.limits import LimitReached, Limits
from planner.pddl.containment import LOG, enclosed, run_contained
from planner.pddl.job import ANSWERS, JOB, Job
from planner.pddl.strips import Ground, Task

DEFAULT_ENGINE = "fast-downward"
_PACKAGES = {"fast-downward": ("up_fast_downward", "check"), "symk": ("up_symk", "symk")}


class Answer(NamedTuple):
    """What an engine claims, before anything is checked."""

    plan: list[Ground] | None = None
    proved: bool = False  # That the plan is the cheapest, or that there is none.
    seconds: float = 0.0
    limit: str | None = None
    reason: str | None = None  # Why it has neither a plan nor a proof.


class Validation(NamedTuple):
    """What unified-planning's validator says of a plan."""

    fault: str | None
    cost: int | None


def require_engine(name: str) -> None:
    """Refuses, before any work is done, an engine that is not installed."""
    if os.name != "posix":
        raise InputError(
            "external planners need Linux or macOS", hint="on Windows, use WSL or `planner export`"
        )
    if known := _PACKAGES.get(name.removesuffix("-opt")):
        if find_spec(known[0]) is None:
            raise _missing(name, f'in a clone of this project, run: pip install ".[{known[1]}]"')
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
    hint = did_you_mean(name, {*plain, *_PACKAGES}, f"try {listed(plain or _PACKAGES)}")
    raise InputError(f"unified-planning has no planner called `{name}`", hint=hint)


def _missing(name: str, hint: str) -> InputError:
    return InputError(f"the engine `{name}` is not installed", hint=hint)


def consult(
    task: Task, engine: str | None, plan: list[Ground] | None, limits: Limits
) -> tuple[Validation | None, Answer]:
    """Validates a plan, if there is one, and then runs an engine, if there is one. Limits end in an answer."""
    began, limit = time.monotonic(), None
    with limits.uninterrupted(), enclosed() as enclosure:
        folder = enclosure.folder
        with writing(gettempdir()), open(os.path.join(folder, JOB), "wb") as file:
            pickle.dump(Job(task, engine, plan), file)
        try:
            run_contained([sys.executable, "-m", "planner.pddl.worker"], enclosure, limits)
        except LimitReached as reached:
            limit = reached.limit
        found: dict[str, Any] = {}
        for line in _lines(folder, ANSWERS):
            with suppress(ValueError):  # It was stopped half-way through this line.
                found |= json.loads(line)
        last_words = [line.strip() for line in _lines(folder, LOG) if line.strip()][-1:]
    validation = Validation(**found["validation"]) if "validation" in found else None
    if "answer" not in found:
        reason = None if limit else ": ".join(["it stopped without an answer", *last_words])
        return validation, Answer(seconds=time.monotonic() - began, limit=limit, reason=reason)
    answer = Answer(**found["answer"])
    steps = None if answer.plan is None else [Ground(name, tuple(args)) for name, args in answer.plan]
    return validation, answer._replace(plan=steps)


def _lines(folder: str, name: str) -> list[str]:
    try:
        with open(os.path.join(folder, name), encoding="utf-8", errors="replace") as file:
            return file.readlines()
    except FileNotFoundError:
        return []
