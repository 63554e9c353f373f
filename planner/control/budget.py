"""Work that is done in steps, so that a schedule can share the time between many such jobs.

A job is a generator. Before each step it yields the work that the step may take, and it is resumed once it has
been granted that much. A small step yields 0, and is paid for afterwards.
"""

from collections.abc import Callable, Generator
from typing import Generic, TypeAlias, TypeVar

from planner.control._meter import Meter, OverBudget
from planner.system.limits import LimitReached

T = TypeVar("T")
Steps: TypeAlias = Generator[int, None, T]

_GROWTH = 3


def within(meter: Meter, work: int, step: Callable[[], T]) -> T | None:
    """The result of a step, or None if it takes more than some work."""
    meter.allow(work)
    try:
        return step()
    except OverBudget:
        return None
    finally:
        meter.allow(None)


def persist(meter: Meter, step: Callable[[], T], work: int, most: int = 1 << 60) -> Steps[T | None]:
    """Tries a step of unknown size with ever more work, up to `most`. The failures cost less than the success."""
    while work <= most:
        yield work
        if (result := within(meter, work, step)) is not None:
            return result
        work *= _GROWTH
    return None


def finish(steps: Steps[T]) -> T:
    """Runs a job to its end, whatever that takes."""
    try:
        while True:
            next(steps)
    except StopIteration as stop:
        result: T = stop.value
        return result


class Shared(Generic[T]):
    """A job that several others wait for. Whichever has the turn takes it a step further."""

    def __init__(self, steps: Steps[T]) -> None:
        self._steps = steps
        self._needed = 0
        self._limit: str | None = None
        self._result: list[T] = []

    def __iter__(self) -> Steps[T]:
        while not self._result:
            needed = self._needed
            yield needed
            if self._limit:
                raise LimitReached(self._limit)
            if not self._result and self._needed <= needed:
                try:
                    self._needed = next(self._steps)
                except StopIteration as stop:
                    self._result.append(stop.value)
                except LimitReached as reached:
                    self._limit = reached.limit  # The job has died of it, for all who wait.
                    raise
        return self._result[0]
