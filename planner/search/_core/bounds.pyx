"""Lower bounds on the cost from a state to the goal. NEVER marks a dead end."""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from .buffers cimport MAX_COST, NEVER
from .variables cimport Layout, get


cdef class Bound:
    """The bound that knows nothing."""

    cdef int64_t estimate(self, const uint64_t* state) except -1:
        return 0

    def at(self, bytes state):
        """The bound for a state, or None for a dead end."""
        cdef int64_t value = self.estimate(<const uint64_t*> <const char*> state)
        return value if value < NEVER else None


@cython.final
cdef class Greatest(Bound):
    cdef tuple bounds

    def __init__(self, bounds):
        self.bounds = tuple(bounds)

    cdef int64_t estimate(self, const uint64_t* state) except -1:
        cdef int64_t greatest = 0
        for bound in self.bounds:
            greatest = max(greatest, (<Bound> bound).estimate(state))
            if greatest >= NEVER:
                break
        return greatest


@cython.final
cdef class Total(Bound):
    """For bounds that never count the same move."""

    cdef tuple bounds

    def __init__(self, bounds):
        self.bounds = tuple(bounds)

    cdef int64_t estimate(self, const uint64_t* state) except -1:
        cdef int64_t total = 0, part
        for bound in self.bounds:
            part = (<Bound> bound).estimate(state)
            if part >= NEVER:
                return NEVER
            total = min(MAX_COST, total + part)
        return total


cdef class Geometry(Bound):
    """The rows and columns between the agent and a box around the goal, at the better of two pairs of rates."""

    def __init__(self, Layout layout, columns, box, rates):
        self.here, self.columns = layout.bits[0], columns
        self.top, self.left, self.bottom, self.right = box
        self.rates = rates

    cdef int64_t estimate(self, const uint64_t* state) except -1:
        return as_the_crow_flies(self, get(&self.here, state))
