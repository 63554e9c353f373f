cimport cython
from libc.stdint cimport int32_t, uint64_t

from planner.containers._vectors cimport Ints, Words


@cython.final
cdef class Pairs:
    cdef Ints first_facts  # By variable: the number of the fact that its value index 0 is. One more for the end.
    cdef readonly int32_t facts
    cdef int words  # Of a row.
    cdef Words rows

    cdef inline uint64_t* row(self, int32_t fact) noexcept nogil:
        return self.rows.data + <Py_ssize_t> fact * self.words

    cdef inline int32_t fact(self, int32_t variable, int32_t value_index) noexcept nogil:
        return self.first_facts.data[variable] + value_index

    cdef inline bint may_coexist(self, int32_t one, int32_t other) noexcept nogil:
        return has_bit(self.row(one), other)


cdef inline bint has_bit(const uint64_t* bits, int32_t position) noexcept nogil:
    return bits[position >> 6] >> (position & 63) & 1


cdef inline void set_bit(uint64_t* bits, int32_t position) noexcept nogil:
    bits[position >> 6] |= <uint64_t> 1 << (position & 63)


cdef inline void clear_bit(uint64_t* bits, int32_t position) noexcept nogil:
    bits[position >> 6] &= ~(<uint64_t> 1 << (position & 63))
