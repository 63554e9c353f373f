cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.search.heuristics._assignment cimport Assignment
from planner.containers._vectors cimport Ints, Longs


@cython.final
cdef class HeldKarp:
    cdef Assignment table
    cdef int32_t count
    cdef bint is_tuned  # Whether the prices come from an earlier call.
    cdef int64_t scale, dearest
    cdef Longs links, prices  # By fact.
    cdef Longs nearest
    cdef Ints outside, parents, degrees

    cdef int64_t solve(self, int64_t known) except -1 nogil
    cdef int64_t span(self, int32_t size) noexcept nogil
