"""Work that is done in steps, so that a schedule can share the time between many such jobs.

A job is a generator. Before each step it yields the work that the step may take, and it is resumed once it has
been granted that much. A small step yields 0, and is paid for afterwards.
"""

from collections.abc import Callable, Generator
from typing import Generic, NamedTuple, TypeAlias, TypeVar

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


class _Step(NamedTuple):
    fee: int
    needed: int | None  # For the step after it. None if it was the last.


class SharedJob(Generic[T]):
    """A job that several others need. It is done once, but each of them pays for it step by step.

    The fee is the work divided by `expected_waiters`, however many there really are. So how soon one of them has
    the result does not depend on which others have asked for it.
    """

    def __init__(self, meter: Meter, expected_waiters: int) -> None:
        self._meter, self._expected_waiters = meter, expected_waiters
        self._steps: Steps[T] | None = None
        self._taken: list[_Step] = []
        self._served: set[object] = set()
        self._limit: str | None = None  # That the job has died of.
        self._result: T

    def join(self, waiter: object, steps: Steps[T]) -> Steps[T]:
        """Only the `steps` of the first waiter are run."""
        self._steps, position = self._steps or steps, 0
        while waiter not in self._served:
            if position < len(self._taken):
                self._meter.charge(self._taken[position].fee)
            else:
                self._advance(self._steps)
            if (needed := self._taken[position].needed) is None:
                self._served.add(waiter)
            else:
                yield needed // self._expected_waiters
            position += 1
        return self._result

    def _advance(self, steps: Steps[T]) -> None:
        if self._limit:
            raise LimitReached(self._limit)
        began, needed = self._meter.work, None
        try:
            needed = next(steps)
        except StopIteration as stop:
            self._result = stop.value
        except LimitReached as reached:
            self._limit = reached.limit
            raise
        work = self._meter.work - began
        self._taken.append(_Step(work // self._expected_waiters, needed))
        self._meter.charge(self._taken[-1].fee - work)
