"""Makes rows. This is all that a worker does, on this machine or on a cluster."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from planner.batch.documents import Document
from planner.batch.work import Row, Settings, Task, error_outcome, make_row, unexpected
from planner.language.diagnostics import InputError
from planner.limits import LimitReached, Limits
from planner.loading import Levels
from planner.model.problem import Problem
from planner.search import Result, solve

_TURN_SECONDS = 0.2


class Solver:
    """Keeps the last file open, so that a `.scen` file's queries share what was built for their map."""

    def __init__(self) -> None:
        self._open: dict[bytes, Levels] = {}

    def turn(self, chunk: Sequence[Task], settings: Settings, limits: Callable[[], Limits]) -> Iterator[Row]:
        """The rows of a chunk's first tasks. Slow ones end the turn, so that other workers get the rest."""
        end = time.monotonic() + _TURN_SECONDS
        for task in chunk:
            try:
                outcome = self._outcome(task, settings, limits)
            except Exception as error:
                outcome = error_outcome(error if isinstance(error, InputError) else unexpected(error), task)
            yield make_row(task, settings, outcome)
            if outcome.get("limit") == "memory" or time.monotonic() > end:
                return

    def _outcome(self, task: Task, settings: Settings, new_limits: Callable[[], Limits]) -> dict[str, Any]:
        assert task.document and task.level
        levels = self._levels(task.document)  # Splitting a file into levels is charged to none of them.
        outcome, limits = None, new_limits()
        try:
            with limits.enforced():
                problem = levels.problem(task.level)
                with limits.uninterrupted():  # The search keeps the limits itself.
                    outcome = _solved(problem, settings)
        except (LimitReached, MemoryError) as error:
            limit = error.limit if isinstance(error, LimitReached) else "memory"
            domain, seconds = levels.domain.name, limits.elapsed
            unread = Result(status="gave-up", domain=domain, lower_bound=0, seconds=seconds, limit=limit)
            return outcome or unread.to_json()
        return outcome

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
