cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._graph cimport Graph
from planner.containers._queues cimport Heap
from planner.containers._vectors cimport Ints
from planner.search.conflicts._constraints cimport Constraint, Constraints
from planner.search.conflicts._reservations cimport Conflict, ReservationTable
from planner.search.conflicts._scratch_table cimport ScratchTable


@cython.final
cdef class Corridors:
    cdef Constraints constraints
    cdef Graph board
    cdef Ints cells  # Of the corridor at hand, in order, with the cell beyond each end.
    cdef Ints distances  # Tables with an entry for each cell.
    cdef ScratchTable tables  # Their numbers, by the cell that they lead to and the neighbour that they avoid.
    cdef int64_t most_distances
    cdef ScratchTable seen
    cdef Heap open
    cdef Ints queue

    cdef int split(
        self, Conflict conflict, const int32_t* lists, ReservationTable table, Constraint* found
    ) except -1 nogil
    cdef int trace(self, int32_t cell) except -1 nogil
    cdef int32_t beyond(self, int32_t cell, int32_t previous) noexcept nogil
    cdef int32_t position_of(self, int32_t cell) noexcept nogil
    cdef int32_t exit_of(self, int32_t mover, int32_t time, ReservationTable table) noexcept nogil
    cdef int32_t earliest(self, int32_t constraints, int32_t cell, int32_t avoided, int32_t most) except -1 nogil
    cdef const int32_t* distances_to(self, int32_t cell, int32_t avoided) except NULL nogil
