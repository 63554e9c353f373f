from libc.stdint cimport int32_t, int64_t, uint64_t

from .bounds cimport Bound
from .buffers cimport Ints, Meter
from .spaces cimport Space
from .store cimport Store


cdef class Search:
    cdef readonly Space space
    cdef Bound bound
    cdef Meter meter
    cdef Store store
    cdef Ints parents
    cdef public Ints trail
    cdef readonly int64_t expanded, generated
    cdef readonly int32_t found
    cdef readonly bint exhausted

    cdef int32_t record(self, const uint64_t* state, uint64_t hashed, int32_t parent) except -1
    cdef int expand(self, int32_t number) except -1
