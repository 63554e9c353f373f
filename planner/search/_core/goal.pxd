cimport cython
from libc.stdint cimport int32_t, uint64_t

from .buffers cimport Ints, Longs
from .machine cimport Machine
from .variables cimport Layout, get


@cython.final
cdef class Goal:
    cdef Layout layout
    cdef readonly dict facts, options
    cdef readonly Machine rest
    cdef Longs masks, values
    cdef Ints several  # For each fact with several codes: its variable, and where its flags start.
    cdef bytes flags
    cdef Ints option_pairs
    cdef int32_t quota

    cdef int rest_holds(self, const uint64_t* state) except -1

    cdef inline int holds(self, const uint64_t* state) except -1:
        cdef const unsigned char* flags
        cdef int32_t i
        for i in range(self.layout.words):
            if state[i] & self.masks.data[i] != <uint64_t> self.values.data[i]:
                return False
        for i in range(0, self.several.size, 2):
            flags = self.flags
            if not flags[self.several.data[i + 1] + get(self.layout.bits + self.several.data[i], state)]:
                return False
        return self.rest is None or self.rest_holds(state)


cdef Ints pairs_of(dict facts)


cdef inline int32_t count_holding(Ints pairs, Layout layout, const uint64_t* state) noexcept:
    cdef int32_t i, count = 0
    for i in range(pairs.size // 2):
        count += get(layout.bits + pairs.data[2 * i], state) == pairs.data[2 * i + 1]
    return count
