"""Lower bounds on the cost from a state to the goal. INFINITE_COST marks a dead end."""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from planner.search.containers._vectors cimport MAX_COST, INFINITE_COST
from planner.search.translate._variables cimport Layout, get


cdef class Heuristic:
    """The bound that knows nothing."""

    cdef int64_t estimate(self, const uint64_t* state) except -1:
        return 0

    def at(self, bytes state):
        """The bound for a state, or None for a dead end."""
        cdef int64_t value = self.estimate(<const uint64_t*> <const char*> state)
        return value if value < INFINITE_COST else None


@cython.final
cdef class Max(Heuristic):
    cdef tuple bounds

    def __init__(self, bounds):
        self.bounds = tuple(bounds)

    cdef int64_t estimate(self, const uint64_t* state) except -1:
        cdef int64_t greatest = 0
        for bound in self.bounds:
            greatest = max(greatest, (<Heuristic> bound).estimate(state))
            if greatest >= INFINITE_COST:
                break
        return greatest


@cython.final
cdef class Sum(Heuristic):
    """For bounds that never count the same move."""

    cdef tuple bounds

    def __init__(self, bounds):
        self.bounds = tuple(bounds)

    cdef int64_t estimate(self, const uint64_t* state) except -1:
        cdef int64_t total = 0, part
        for bound in self.bounds:
            part = (<Heuristic> bound).estimate(state)
            if part >= INFINITE_COST:
                return INFINITE_COST
            total = min(MAX_COST, total + part)
        return total


cdef class GridDistance(Heuristic):
    """The rows and columns between the agent and a box around the goal, at the better of two pairs of rates."""

    def __init__(self, Layout layout, columns, box, rates):
        self.here, self.columns = layout.bits[0], columns
        self.top, self.left, self.bottom, self.right = box
        self.rates = rates

    cdef int64_t estimate(self, const uint64_t* state) except -1:
        return as_the_crow_flies(self, get(&self.here, state))
