cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._types cimport mix
from planner.containers._vectors cimport Ints, Vector

cdef struct Slot:
    int64_t key  # -1 if the slot is empty.
    int32_t value


@cython.final
cdef class ScratchTable(Vector):
    cdef Slot* data
    cdef Ints used  # The slots that are not empty.
    cdef int64_t mask

    cdef int clear(self) except -1 nogil
    cdef int double(self) except -1 nogil

    cdef inline int32_t* at(self, int32_t one, int32_t other) except NULL nogil:
        """The value of a pair of numbers, which is -1 at first. The address holds until the next call."""
        if 2 * self.used.size > self.mask:
            self.double()
        cdef int64_t key = <int64_t> one << 32 | other
        cdef int64_t slot = mix(0, key) >> 32 & self.mask
        while self.data[slot].key != key:
            if self.data[slot].key < 0:
                self.data[slot] = Slot(key, -1)
                self.used.push(slot)
                break
            slot = (slot + 1) & self.mask
        return &self.data[slot].value
