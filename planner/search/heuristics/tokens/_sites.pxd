cimport cython
from libc.stdint cimport int32_t, uint64_t

from planner.containers._types cimport word_t
from planner.containers._vectors cimport Vector
from planner.machine._variables cimport Bits, get_value_index

cdef struct Site:
    Bits bits
    uint64_t tokens  # The value indices that mean a token, as bits.


@cython.final
cdef class Sites(Vector):
    cdef Site* data
    cdef Bits mover

    cdef inline uint64_t has_token(self, int32_t site, const word_t* state) noexcept nogil:
        return self.data[site].tokens >> get_value_index(&self.data[site].bits, state) & 1
