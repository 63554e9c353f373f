cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from planner.search.containers._vectors cimport Ints, Longs, Meter, mix, prefetch


@cython.final
cdef class StateRegistry:
    cdef Longs records, slots
    cdef Meter meter
    cdef int words, stride, shift
    cdef readonly int32_t size

    cdef int32_t add(self, const uint64_t* state, uint64_t hashed, Py_ssize_t slot) except -1
    cdef int double(self) except -1

    cdef inline uint64_t* state(self, int32_t number) noexcept:
        return <uint64_t*> self.records.data + <Py_ssize_t> number * self.stride

    cdef inline int64_t* notes(self, int32_t number) noexcept:
        return self.records.data + <Py_ssize_t> number * self.stride + self.words

    cdef inline uint64_t hash_of(self, const uint64_t* state) noexcept:
        cdef uint64_t hashed = 0
        cdef int word
        for word in range(self.words):
            hashed = mix(hashed, state[word])
        return hashed

    cdef inline void expect(self, uint64_t hashed) noexcept:
        prefetch(self.slots.data + (hashed >> self.shift))
        prefetch(self.slots.data + (((hashed >> self.shift) + 6) & (self.slots.size - 1)))

    cdef inline void expect_state(self, uint64_t hashed) noexcept:
        """Once `expect` has fetched the slot, fetches the state that is probably there."""
        cdef Py_ssize_t slot = hashed >> self.shift
        cdef uint64_t entry = self.slots.data[slot], following = self.slots.data[(slot + 1) & (self.slots.size - 1)]
        entry = entry if (entry ^ hashed) >> 32 == 0 else following if (following ^ hashed) >> 32 == 0 else 0
        prefetch(self.records.data + <Py_ssize_t> (<uint32_t> entry - (entry != 0)) * self.stride)

    cdef inline Py_ssize_t probe(self, const uint64_t* state, uint64_t hashed) noexcept:
        """The slot that holds a state, or the empty one where it belongs."""
        cdef Py_ssize_t slot = hashed >> self.shift
        cdef uint64_t entry
        while True:
            entry = self.slots.data[slot]
            if entry == 0:
                return slot
            if (entry ^ hashed) >> 32 == 0 and same(self.state(<uint32_t> entry - 1), state, self.words):
                return slot
            slot = (slot + 1) & (self.slots.size - 1)

    cdef inline int32_t find(self, const uint64_t* state) noexcept:
        """A state's number, or -1."""
        return <int32_t> <uint32_t> self.slots.data[self.probe(state, self.hash_of(state))] - 1

    cdef inline int32_t insert(self, const uint64_t* state, uint64_t hashed) except -1:
        """A state's number. A new state gets the next one, and notes of zero."""
        cdef Py_ssize_t slot = self.probe(state, hashed)
        cdef uint32_t found = <uint32_t> self.slots.data[slot]
        return found - 1 if found else self.add(state, hashed, slot)


@cython.final
cdef class Pool:
    cdef Ints items
    cdef Longs slots
    cdef Py_ssize_t count

    cdef int32_t intern(self, const int32_t* record, Py_ssize_t length) except -1


cdef inline bint same(const uint64_t* one, const uint64_t* other, int words) noexcept:
    cdef int word
    for word in range(words):
        if one[word] != other[word]:
            return False
    return True


cdef inline void copy(uint64_t* target, const uint64_t* source, int words) noexcept:
    cdef int word
    target[0] = source[0]
    for word in range(1, words):
        target[word] = source[word]
