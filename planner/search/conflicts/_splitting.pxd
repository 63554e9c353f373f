cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._registry cimport StateRegistry
from planner.search.conflicts._barriers cimport Barriers
from planner.search.conflicts._constraints cimport Constraints
from planner.search.conflicts._corridors cimport Corridors
from planner.search.conflicts._mdds cimport Mdds
from planner.search.conflicts._reservations cimport Conflict, ReservationTable

cdef struct Split:  # Two branches. Each gives one mover a longer list of constraints.
    int32_t[2] lists
    bint is_target  # Then the second mover parks in the way, and all others must keep off its cell.


@cython.final
cdef class Splitter:
    cdef Constraints constraints
    cdef Mdds mdds
    cdef Corridors corridors
    cdef Barriers rectangles
    cdef StateRegistry pairs  # Of lists of constraints. The record has their first clash and their extra cost.
    cdef bint uses_targets, uses_corridors, uses_barriers
    cdef readonly int64_t targets, corridor_splits, barriers

    cdef int64_t* record_of(self, int32_t one, int32_t other) except NULL nogil
    cdef int32_t mdd_of(self, int32_t mover, const int32_t* lists, ReservationTable table) except -2 nogil
    cdef int32_t clash(self, Conflict conflict, const int32_t* lists, ReservationTable table) except -2 nogil
    cdef int bar(self, Conflict conflict, const int32_t* lists, ReservationTable table, Split* split) except -1 nogil
    cdef int cardinality(self, Conflict conflict, const int32_t* lists, ReservationTable table) except -1 nogil
    cdef int split(self, Conflict conflict, const int32_t* lists, ReservationTable table, Split* split) except -1 nogil
