"""A hash set of packed states, with open addressing."""

cimport cython
from libc.stdint cimport INT32_MAX, uint64_t

from planner.control._meter cimport Meter
from planner.containers._types cimport copy_state, state_id, word_t
from planner.containers._vectors cimport Words, filled_ints, out_of_memory

cdef uint64_t UPPER_HALF = 0xFFFFFFFF00000000ULL


@cython.final
cdef class StateRegistry:
    """Numbers states in order of arrival, and keeps a record of `record_words` beside each.

    A state takes 8 bytes a word, and 11 to 21 in the table. A slot holds the upper half of the hash with
    the id, so that neither a miss nor a doubling has to read a state.
    """

    def __init__(self, int words, int record_words, Meter meter):
        self.words = words
        self.stride = words + record_words
        self.meter = meter
        self.rows, self.slots = Words(), Words(64)
        self.shift = 64 - 6

    cdef state_id add(self, const word_t* state, uint64_t hashed, Py_ssize_t slot) except -1 nogil:
        """Whatever a limit may stop comes first, so that no state is left without the caller's record."""
        cdef state_id id = self.size
        cdef int word
        if id == INT32_MAX - 1:
            out_of_memory()
        if id >= self.slots.size // 4 * 3 and not self.is_direct:
            self.double()
            slot = self.probe(state, hashed)
        self.rows.resize(self.rows.size + self.stride)
        copy_state(self.state(id), state, self.words)
        for word in range(self.stride - self.words):
            self.record(id)[word] = 0
        if self.is_direct:
            self.ids.data[hashed] = id
        else:
            self.slots.data[slot] = (hashed & UPPER_HALF) | <uint64_t> (id + 1)
        self.size += 1
        return id

    cdef int index_directly(self, int bits) except -1:
        """For states of one word, below 2**bits. No two then collide, and like states lie close in memory."""
        cdef state_id id
        if self.is_direct:
            return 0
        self.ids = filled_ints(1LL << bits, -1)
        self.slots, self.is_direct = Words(), True
        for id in range(self.size):
            self.ids.data[self.state(id)[0]] = id
        return 0

    cdef int double(self) except -1 nogil:
        with gil:
            self.slots = _doubled(self.slots, self.shift - 1, self.meter)
        self.shift -= 1
        return 0


cdef Words _doubled(Words slots, int shift, Meter meter):
    cdef Words larger = Words(slots.size * 2)
    cdef Py_ssize_t old, slot, last = slots.size * 2 - 1
    cdef uint64_t entry
    with nogil:
        for old in range(slots.size):
            entry = slots.data[old]
            if entry:
                slot = entry >> shift
                while larger.data[slot]:
                    slot = (slot + 1) & last
                larger.data[slot] = entry
            if old & 0xFFFFF == 0xFFFFF:
                meter.poll()
    return larger
