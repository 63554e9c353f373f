"""Solves tasks. This is all that a worker does, on this machine or on a cluster."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from planner.batch.heuristic import require_same_code
from planner.batch.tables import KeptTables
from planner.batch.work import Outcome, Settings, Task, failure
from planner.model.problem import Problem
from planner.search import solve
from planner.system.limits import LimitReached, Limits

_TURN_SECONDS = 0.2

NewLimits = Callable[[float | None], Limits]


def take_turn(
    chunk: Sequence[Task], settings: Settings, new_limits: NewLimits, tables: KeptTables
) -> Iterator[Outcome]:
    """The outcomes of a chunk's first tasks. Slow ones end the turn, so that other workers get the rest."""
    end = time.monotonic() + _TURN_SECONDS
    for task in chunk:
        outcome = tables.serve(partial(_outcome, task, settings, new_limits))
        yield outcome
        if outcome.get("limit") == "memory" or time.monotonic() > end:
            return


def _outcome(task: Task, settings: Settings, new_limits: NewLimits) -> Outcome:
    payload, level = task.payload, task.level
    assert payload and level
    seconds = settings.time_limit and settings.time_limit - (payload.opening_seconds or 0)
    limits = new_limits(seconds)
    try:
        if payload.opening_seconds is None and not payload.is_open:
            with Limits(progress=limits.progress).enforced():  # No row pays, but the worker can be stopped.
                payload.open()
            limits = new_limits(seconds)
        limits.threads = settings.threads or 1  # The other cores have rows of their own.
        with limits.uninterrupted():  # The search keeps the limits itself.
            if settings.heuristic_hash:
                require_same_code(settings.heuristic, settings.heuristic_hash)
            with limits.enforced():
                problem = payload.open().problem(level)
            fields = _solved(problem, settings)
            return fields | {"moves": fields["moves"] and " ".join(fields["moves"])}
    except (Exception, LimitReached) as error:
        return failure(error, task, limits)


def _solved(problem: Problem, settings: Settings) -> Outcome:
    if settings.check is None:
        names = ("search", "weight", "heuristic", "without", "max_expanded")
        return solve(problem, **{name: getattr(settings, name) for name in names}).to_json()
    from planner.crosscheck import check

    fields = check(problem, engines=settings.check or None, max_expanded=settings.max_expanded).to_json()
    return {**fields["native"], "check": fields["status"], "external": fields["external"]}
