"""A hash set of records of any length."""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from planner.containers._types cimport mix
from planner.containers._vectors cimport Ints, Longs, out_of_memory

cdef uint64_t UPPER_HALF = 0xFFFFFFFF00000000ULL


@cython.final
cdef class Pool:
    """Keeps one copy of each record, so that equal records have equal offsets. No offset is 0."""

    def __init__(self):
        self.items, self.slots, self.spare = Ints([0]), Longs(), Longs()
        self.clear()

    cdef int clear(self) except -1 nogil:
        self.count = 0
        self.items.resize(1)
        return self.slots.fill(256, 0)

    cdef int32_t intern(self, const int32_t* record, Py_ssize_t length) except -1 nogil:
        cdef uint64_t hashed = length, entry
        cdef Py_ssize_t i, slot, offset
        for i in range(length):
            hashed = (hashed + <uint32_t> record[i]) * 0x9E3779B97F4A7C15ULL + (hashed >> 32)
        hashed = mix(0, hashed) & UPPER_HALF
        slot = (hashed >> 32) & (self.slots.size - 1)
        while self.slots.data[slot]:
            entry = self.slots.data[slot]
            offset = <uint32_t> entry
            if entry & UPPER_HALF == hashed and self.items.data[offset - 1] == length:
                if memcmp(self.items.data + offset, record, length * sizeof(int32_t)) == 0:
                    return offset
            slot = (slot + 1) & (self.slots.size - 1)
        offset = self.items.size + 1
        if offset + length > INT32_MAX:
            out_of_memory()
        self.items.resize(offset + length)
        self.items.data[offset - 1] = length
        memcpy(self.items.data + offset, record, length * sizeof(int32_t))
        self.slots.data[slot] = hashed | offset
        self.count += 1
        if self.count * 2 > self.slots.size:
            self.double()
        return offset

    cdef int double(self) except -1 nogil:
        cdef Py_ssize_t old, slot, last = self.slots.size * 2 - 1
        self.spare.resize(self.slots.size)
        memcpy(self.spare.data, self.slots.data, self.slots.size * sizeof(uint64_t))
        self.slots.fill(last + 1, 0)
        for old in range(self.spare.size):
            if self.spare.data[old]:
                slot = (<uint64_t> self.spare.data[old] >> 32) & last
                while self.slots.data[slot]:
                    slot = (slot + 1) & last
                self.slots.data[slot] = self.spare.data[old]
        return 0
