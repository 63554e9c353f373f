"""The meter through which every loop of the core meets its budget, its limits and Ctrl-C."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT64_MAX, int64_t

cdef int64_t POLL_INTERVAL = 1 << 15  # About a millisecond. Only a poll takes the GIL.


class OverBudget(Exception):
    """Some preparation would take more work than it was allowed. Work is counted, so this repeats exactly."""


class Cancelled(BaseException):
    """Another thread has found that this work is no longer needed."""


@cython.final
cdef class Meter:
    """Counts the work of one run, in units of some tens of nanoseconds. Past `ceiling`, raises `OverBudget`.

    Budgets go by `work`, in which a cached result costs the same whoever has filled the cache. `done` is what the
    run has really taken.
    """

    def __init__(self, limits):
        self.limits = limits
        self.allow(None)

    def allow(self, work):
        """Allows this much more work, or any amount for None."""
        self.ceiling = INT64_MAX if work is None else min(INT64_MAX, self.work + work)
        self.next_poll = self.work  # So that what came before has no bearing on where it runs out.

    @property
    def done(self):
        return self.work + self.uncharged

    def spend(self, int64_t work):
        self.tick(work)

    def charge(self, int64_t work):
        """Adds to the budgets only, as for a cached result. It may be negative."""
        self.uncharged -= work
        self.tick(work)

    def rewind(self, int64_t work, int64_t done):
        self.work, self.uncharged, self.next_poll = work, done - work, work

    cdef void waive(self, int64_t work) noexcept nogil:
        """Takes work that was done off the budgets."""
        self.work -= work
        self.next_poll -= work
        self.uncharged += work

    cdef int poll(self) except -1 nogil:
        if self.work > self.ceiling:
            self.waive(self.work - self.ceiling)  # So that a failure costs its allowance, however it came about.
            self.give_up()
        self.next_poll = self.work + min(POLL_INTERVAL, self.ceiling - self.work) + 1
        with gil:
            PyErr_CheckSignals()
            if self.is_cancelled:
                raise Cancelled
            self.limits.check()
        return 0

    cdef int give_up(self) except -1 nogil:
        with gil:
            raise OverBudget
