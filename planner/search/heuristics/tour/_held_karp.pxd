cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._vectors cimport Ints, Longs
from planner.search.heuristics._assignment cimport Assignment


@cython.final
cdef class Links:
    cdef Longs costs  # For each pair of facts, scaled.
    cdef int32_t count
    cdef int64_t scale, dearest


@cython.final
cdef class HeldKarp:
    cdef Links links
    cdef Assignment assignment
    cdef bint is_tuned  # Whether the prices come from an earlier call.
    cdef Longs prices, nearest  # By fact.
    cdef Ints outside, parents, degrees

    cdef int64_t solve(self, int64_t known) except -1 nogil
    cdef int64_t span(self, int32_t size) noexcept nogil
