cimport cython
from libc.stdint cimport int32_t

from planner.containers._vectors cimport Ints
from planner.search.conflicts._mdds cimport Mdds

cdef struct Level:  # The nodes of one diagram for one time.
    int32_t first, size
    int32_t stride  # In the matrix of pairs.
    int32_t own  # The position of the node that the mover's present path is at.


@cython.final
cdef class Barriers:
    cdef Mdds mdds
    cdef Level[2] levels
    cdef Ints compatible, following  # For each pair of nodes of a level, and of the next: whether both can be reached.
    cdef Ints trial, best  # Nodes of both diagrams.
    cdef double best_share

    cdef int split(self, const int32_t* mdds, const int32_t** paths, int32_t* lists) except -1 nogil
    cdef int descend(self, const int32_t* mdds, const int32_t** paths, int32_t time) except -1 nogil
    cdef int consider(self, int side) except -1 nogil
