cimport cython
from libc.stdint cimport int32_t

from planner.containers._vectors cimport Vector
from planner.search.conflicts._reservations cimport Conflict
from planner.search.conflicts._scratch_table cimport ScratchTable

cdef struct Tally:  # For one side of the splits between two movers.
    int32_t tries, rises


@cython.final
cdef class PseudoCosts(Vector):
    cdef Tally* data
    cdef ScratchTable known

    cdef int32_t tally_of(self, Conflict conflict, int side) except -1 nogil
    cdef void record(self, int32_t tally, bint has_risen) noexcept nogil
    cdef double promise(self, Conflict conflict) except -1 nogil
