"""Hash sets with open addressing: one of packed states, one of records of any length."""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from planner.search.containers._vectors cimport Ints, Longs, Meter, mix

from planner.limits import LimitReached

cdef uint64_t TAG = 0xFFFFFFFF00000000ULL


@cython.final
cdef class StateRegistry:
    """Numbers states in order of arrival, and keeps `notes` words beside each.

    A state takes 8 bytes a word and a note, and 11 to 21 in the table. A slot holds the upper half of the
    hash with the number, so that neither a miss nor a doubling has to read a state.
    """

    def __init__(self, int words, int notes, Meter meter):
        self.words = words
        self.stride = words + notes
        self.meter = meter
        self.records = Longs()
        self.slots = Longs()
        self.slots.fill(64, 0)
        self.shift = 64 - 6

    cdef int32_t add(self, const uint64_t* state, uint64_t hashed, Py_ssize_t slot) except -1:
        cdef int32_t number = self.size
        cdef int note
        if number == INT32_MAX - 1:
            raise LimitReached("memory")
        self.records.resize(self.records.size + self.stride)
        copy(self.state(number), state, self.words)
        for note in range(self.stride - self.words):
            self.notes(number)[note] = 0
        self.slots.data[slot] = (hashed & TAG) | <uint64_t> (number + 1)
        self.size += 1
        if self.size > self.slots.size // 4 * 3:
            self.double()
        return number

    cdef int double(self) except -1:
        cdef Longs larger = Longs()
        cdef Py_ssize_t old, slot, last = self.slots.size * 2 - 1
        cdef uint64_t entry
        larger.fill(last + 1, 0)
        for old in range(self.slots.size):
            entry = self.slots.data[old]
            if entry:
                slot = entry >> (self.shift - 1)
                while larger.data[slot]:
                    slot = (slot + 1) & last
                larger.data[slot] = entry
            if old & 0xFFFFF == 0xFFFFF:
                self.meter.poll()
        self.slots = larger
        self.shift -= 1
        return 0


@cython.final
cdef class Pool:
    """Keeps one copy of each record, so that equal records have equal offsets. No offset is 0."""

    def __init__(self):
        self.items = Ints([0])
        self.slots = Longs()
        self.slots.fill(256, 0)

    cdef int32_t intern(self, const int32_t* record, Py_ssize_t length) except -1:
        cdef uint64_t hashed = length, entry
        cdef Py_ssize_t i, slot, offset
        for i in range(length):
            hashed = (hashed + <uint32_t> record[i]) * 0x9E3779B97F4A7C15ULL + (hashed >> 32)
        hashed = mix(0, hashed) & TAG
        slot = (hashed >> 32) & (self.slots.size - 1)
        while self.slots.data[slot]:
            entry = self.slots.data[slot]
            offset = <uint32_t> entry
            if entry & TAG == hashed and self.items.data[offset - 1] == length:
                if memcmp(self.items.data + offset, record, length * sizeof(int32_t)) == 0:
                    return offset
            slot = (slot + 1) & (self.slots.size - 1)
        offset = self.items.size + 1
        if offset + length > INT32_MAX:
            raise LimitReached("memory")
        self.items.resize(offset + length)
        self.items.data[offset - 1] = length
        memcpy(self.items.data + offset, record, length * sizeof(int32_t))
        self.slots.data[slot] = hashed | offset
        self.count += 1
        if self.count * 2 > self.slots.size:
            self.slots = _doubled(self.slots)
        return offset


cdef Longs _doubled(Longs slots):
    cdef Longs larger = Longs()
    cdef Py_ssize_t old, slot, last = slots.size * 2 - 1
    larger.fill(last + 1, 0)
    for old in range(slots.size):
        if slots.data[old]:
            slot = (<uint64_t> slots.data[old] >> 32) & last
            while larger.data[slot]:
                slot = (slot + 1) & last
            larger.data[slot] = slots.data[old]
    return larger
