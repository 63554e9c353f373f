cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from planner.control._meter cimport Meter
from planner.containers._types cimport mix, prefetch, same_state, state_id, word_t
from planner.containers._vectors cimport Ints, Words


@cython.final
cdef class StateRegistry:
    cdef Words rows  # For each state: its words, then its record.
    cdef Words slots  # The hash table. A slot has the upper half of a hash and an id plus 1, or else 0.
    cdef Meter meter
    cdef int words, stride, shift
    cdef bint is_direct  # Then a state is its own hash, and `ids` stands in for the table.
    cdef Ints ids  # By state: its id, or -1.
    cdef readonly state_id size

    cdef state_id add(self, const word_t* state, uint64_t hashed, Py_ssize_t slot) except -1 nogil
    cdef int double(self) except -1 nogil
    cdef int index_directly(self, int bits) except -1

    cdef inline word_t* state(self, state_id id) noexcept nogil:
        return self.rows.data + <Py_ssize_t> id * self.stride

    cdef inline int64_t* record(self, state_id id) noexcept nogil:
        return <int64_t*> self.state(id) + self.words

    cdef inline uint64_t hash_of(self, const word_t* state) noexcept nogil:
        cdef uint64_t hashed = 0
        cdef int word
        if self.is_direct:
            return state[0]
        for word in range(self.words):
            hashed = mix(hashed, state[word])
        return hashed

    cdef inline void prefetch_slot(self, uint64_t hashed) noexcept nogil:
        if self.is_direct:
            prefetch(self.ids.data + hashed)
            return
        prefetch(self.slots.data + (hashed >> self.shift))
        prefetch(self.slots.data + (((hashed >> self.shift) + 6) & (self.slots.size - 1)))

    cdef inline void prefetch_state(self, uint64_t hashed) noexcept nogil:
        """Once the slot has been fetched, fetches the state that is probably there."""
        if self.is_direct:
            prefetch(self.state(max(0, self.ids.data[hashed])))
            return
        cdef Py_ssize_t slot = hashed >> self.shift
        cdef uint64_t entry = self.slots.data[slot]
        cdef uint64_t following = self.slots.data[(slot + 1) & (self.slots.size - 1)]
        entry = entry if (entry ^ hashed) >> 32 == 0 else following if (following ^ hashed) >> 32 == 0 else 0
        prefetch(self.rows.data + <Py_ssize_t> (<uint32_t> entry - (entry != 0)) * self.stride)

    cdef inline Py_ssize_t probe(self, const word_t* state, uint64_t hashed) noexcept nogil:
        """The slot that holds a state, or the empty one where it belongs. Not for direct indexing."""
        cdef Py_ssize_t slot = hashed >> self.shift
        cdef uint64_t entry
        while True:
            entry = self.slots.data[slot]
            if entry == 0:
                return slot
            if (entry ^ hashed) >> 32 == 0 and same_state(self.state(<uint32_t> entry - 1), state, self.words):
                return slot
            slot = (slot + 1) & (self.slots.size - 1)

    cdef inline state_id find_hashed(self, const word_t* state, uint64_t hashed) noexcept nogil:
        if self.is_direct:
            return self.ids.data[hashed]
        return <state_id> <uint32_t> self.slots.data[self.probe(state, hashed)] - 1

    cdef inline state_id find(self, const word_t* state) noexcept nogil:
        """A state's id, or -1."""
        return self.find_hashed(state, self.hash_of(state))

    cdef inline state_id insert_hashed(self, const word_t* state, uint64_t hashed) except -1 nogil:
        if self.is_direct:
            return self.ids.data[hashed] if self.ids.data[hashed] >= 0 else self.add(state, hashed, 0)
        cdef Py_ssize_t slot = self.probe(state, hashed)
        cdef uint32_t found = <uint32_t> self.slots.data[slot]
        return found - 1 if found else self.add(state, hashed, slot)

    cdef inline state_id insert(self, const word_t* state) except -1 nogil:
        """A state's id. A new state gets the next one, and a record of zeros."""
        return self.insert_hashed(state, self.hash_of(state))
