"""Makes rows. This is all that a worker does, on this machine or on a cluster."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from planner.batch.documents import Document
from planner.batch.work import Row, Settings, Task, failure, make_row
from planner.limits import LimitReached, Limits
from planner.loading import Levels
from planner.model.problem import Problem
from planner.search import solve

_TURN_SECONDS = 0.2


class Solver:
    """Keeps the last file open, so that a `.scen` file's queries share what was built for their map."""

    def __init__(self) -> None:
        self._open: dict[bytes, Levels] = {}

    def turn(
        self, chunk: Sequence[Task], settings: Settings, new_limits: Callable[[float | None], Limits]
    ) -> Iterator[Row]:
        """The rows of a chunk's first tasks. Slow ones end the turn, so that other workers get the rest."""
        end = time.monotonic() + _TURN_SECONDS
        for task in chunk:
            outcome = self._outcome(task, settings, new_limits)
            yield make_row(task, settings, outcome)
            if outcome.get("limit") == "memory" or time.monotonic() > end:
                return

    def _outcome(
        self, task: Task, settings: Settings, new_limits: Callable[[float | None], Limits]
    ) -> dict[str, Any]:
        document, level = task.document, task.level
        assert document and level
        seconds = settings.time_limit and settings.time_limit - (document.charge or 0)
        limits = new_limits(seconds)
        try:
            if document.charge is None and document.key not in self._open:
                # No row pays, but the worker can be stopped.
                with Limits(progress=limits.progress).enforced():
                    self._levels(document)
                limits = new_limits(seconds)
            with limits.uninterrupted():  # The search keeps the limits itself.
                with limits.enforced():
                    problem = self._levels(document).problem(level)
                return _solved(problem, settings)
        except (Exception, LimitReached) as error:
            return failure(error, task, limits)

    def _levels(self, document: Document) -> Levels:
        if document.key not in self._open:
            self._open.clear()  # Free the last map before the next is read.
            self._open[document.key] = document.open()
        return self._open[document.key]


def _solved(problem: Problem, settings: Settings) -> dict[str, Any]:
    if settings.check is None:
        search, weight = settings.search, settings.weight
        return solve(problem, search=search, weight=weight, max_expanded=settings.max_expanded).to_json()
    from planner.crosscheck import check

    fields = check(problem, engines=settings.check or None, max_expanded=settings.max_expanded).to_json()
    return {**fields["native"], "check": fields["status"], "external": fields["external"]}
