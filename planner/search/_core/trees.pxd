cimport cython
from libc.stdint cimport int32_t, int64_t

from .assignment cimport Assignment
from .buffers cimport Ints, Longs


@cython.final
cdef class Tree:
    cdef Assignment table
    cdef int32_t count
    cdef int64_t scale, dearest
    cdef Longs links, prices  # By fact.
    cdef Longs nearest
    cdef Ints outside, parents, degrees

    cdef int64_t solve(self, int64_t known, bint afresh) except -1
    cdef int64_t span(self, int32_t size) noexcept
