cimport cython
from libc.stdint cimport int32_t

from planner.containers._queues cimport Heap
from planner.containers._types cimport cost_t
from planner.containers._vectors cimport Vector
from planner.search.conflicts._constraints cimport Constraints
from planner.search.conflicts._reservations cimport ReservationTable
from planner.search.conflicts._scratch_table cimport ScratchTable

cdef struct Arrival:
    cost_t cost
    int32_t state, time, collisions
    int32_t parent  # Or -1 at the start.
    bint parks
    bint is_stale  # A better way to the same state and time has been found.


@cython.final
cdef class PathFinder(Vector):
    cdef Arrival* data
    cdef Constraints constraints
    cdef ScratchTable best  # By state and time.
    cdef Heap open
    cdef cost_t penalty, most
    cdef int32_t horizon, free_from

    cdef int32_t find(self, int32_t constraints, ReservationTable table, cost_t penalty, cost_t most) except -2 nogil
    cdef int reach(self, Arrival arrival, ReservationTable table) except -1 nogil
    cdef int push(self, Arrival arrival, cost_t estimate) except -1 nogil
    cdef int32_t retrace(self, int32_t last, ReservationTable table) except -1 nogil
