cimport cython
from libc.stdint cimport int32_t

from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport INFINITE_COST, cost_t
from planner.containers._vectors cimport Ints, Vector
from planner.search.conflicts._movers cimport FOREVER, Mover, Movers

cdef enum Kind:
    NOT_AT  # It is not on `cell` at any time from `first` to `last`.
    NOT_IN  # It is not in the state `other`, whose cell is `cell`, at that time.
    NOT_FROM  # It does not arrive on `cell` from the cell `other` at that time.
    PARKS_AFTER  # If it parks on `cell`, it does so after `last`.
    PARKS_BY  # It parks on `cell`, at `last` or sooner.

cdef struct Constraint:
    Kind kind
    int32_t cell, other, first, last

cdef struct Link:  # A list of constraints on one mover.
    Constraint constraint
    int32_t rest  # The list without it. An empty list has -1, and no constraint.
    int32_t mover
    int32_t next  # While it is loaded: the next link about the same cell, or -1.


@cython.final
cdef class Constraints(Vector):
    cdef Link* data
    cdef Movers movers
    cdef StateRegistry known

    # The list that is loaded.
    cdef int32_t loaded
    cdef const Mover* mover
    cdef Ints by_cell  # The first link about each, or -1.
    cdef int32_t horizon  # After this time, all time steps are alike.
    cdef int32_t earliest, latest  # It parks no sooner and no later.
    cdef int32_t parking_cell  # Or -1 for any.
    cdef bint must_park_late  # Whether there is a PARKS_AFTER.

    cdef int32_t extended(self, int32_t rest, Constraint constraint) except -1 nogil
    cdef int load(self, int32_t constraints) except -1 nogil
    cdef bint may_park(self, int32_t state, int32_t time) noexcept nogil

    cdef inline bint allows(self, int32_t origin, int32_t state, int32_t time) noexcept nogil:
        """Whether the mover may come from a cell and be in a state at some time."""
        cdef int32_t link = self.by_cell.data[self.mover.cells[state]]
        cdef const Constraint* it
        while link >= 0:
            it, link = &self.data[link].constraint, self.data[link].next
            if it.first <= time <= it.last:
                if it.kind == NOT_AT or it.kind == NOT_IN and it.other == state:
                    return False
                if it.kind == NOT_FROM and it.other == origin:
                    return False
        return True

    cdef inline cost_t estimate(self, int32_t state, int32_t time) noexcept nogil:
        """A consistent bound on the cost until it parks."""
        cdef cost_t distance = self.mover.distances[state]
        if self.latest < FOREVER and (time > self.latest or distance > (self.latest - time) * self.mover.most_cost):
            return INFINITE_COST
        return max(distance, (self.earliest - time) * self.mover.least_cost)
