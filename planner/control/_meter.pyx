"""The meter through which every loop of the core meets its budget, its limits and Ctrl-C."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT64_MAX, int64_t

cdef int64_t POLL_INTERVAL = 1 << 15  # About a millisecond. Only a poll takes the GIL.


class OverBudget(Exception):
    """Some preparation would take more work than it was allowed. Work is counted, so this repeats exactly."""


@cython.final
cdef class Meter:
    """Counts the work of one run, in units of some tens of nanoseconds. Past `ceiling`, raises `OverBudget`."""

    def __init__(self, limits):
        self.limits = limits
        self.allow(None)

    def allow(self, work):
        """Allows this much more work, or any amount for None."""
        self.ceiling = INT64_MAX if work is None else min(INT64_MAX, self.work + work)
        self.next_poll = self.work  # So that what came before has no bearing on where it runs out.

    def spend(self, int64_t work):
        self.tick(work)

    cdef int poll(self) except -1 nogil:
        if self.work > self.ceiling:
            self.give_up()
        self.next_poll = self.work + min(POLL_INTERVAL, self.ceiling - self.work) + 1
        with gil:
            PyErr_CheckSignals()
            self.limits.check()
        return 0

    cdef int give_up(self) except -1 nogil:
        with gil:
            raise OverBudget
