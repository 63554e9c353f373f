"""A hash table for many short searches: emptying it takes only as long as filling it did."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._vectors cimport Ints, Vector

cdef enum:
    FIRST_SIZE = 1024


@cython.final
cdef class ScratchTable(Vector):
    """It starts small after each `clear`, so that a short search stays in the cache."""

    def __cinit__(self):
        self.hold(&self.data, sizeof(Slot))
        self.used, self.mask = Ints(), FIRST_SIZE // 2 - 1
        self.double()

    cdef int clear(self) except -1 nogil:
        cdef Py_ssize_t i
        for i in range(self.used.size):
            self.data[self.used.data[i]].key = -1
        self.used.resize(0)
        self.mask = FIRST_SIZE - 1
        return 0

    cdef int double(self) except -1 nogil:
        """The entries wait past the end of the new table."""
        cdef Py_ssize_t i, slots = 2 * (self.mask + 1), count = self.used.size, old = self.size
        cdef Slot entry
        self.resize(max(old, slots + count))
        for i in range(old, self.size):
            self.data[i].key = -1
        for i in range(count):
            self.data[slots + i] = self.data[self.used.data[i]]
        self.clear()
        self.mask = slots - 1
        for i in range(slots, slots + count):
            entry, self.data[i].key = self.data[i], -1
            self.at(entry.key >> 32, <int32_t> entry.key)[0] = entry.value
        return 0
