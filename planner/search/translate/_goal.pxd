cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.containers._vectors cimport Longs
from planner.search.translate._machine cimport Machine
from planner.search.translate._variables cimport Layout, get


@cython.final
cdef class Checklist:
    cdef Layout layout
    cdef Longs entries  # For each fact: its variable, and where its flags start.
    cdef bytearray memory
    cdef const char* flags

    cdef inline Py_ssize_t misses(self, const uint64_t* state, Py_ssize_t most) noexcept:
        """How many facts do not hold. It stops counting at `most`."""
        cdef const int64_t* entry = self.entries.data
        cdef Py_ssize_t count = 0
        while count < most and entry < self.entries.data + self.entries.size:
            count += not self.flags[entry[1] + get(self.layout.bits + entry[0], state)]
            entry += 2
        return count


@cython.final
cdef class Goal:
    cdef Layout layout
    cdef readonly dict facts, options
    cdef readonly Machine rest
    cdef Longs masks, values  # The facts with one code.
    cdef Checklist several, optional
    cdef Py_ssize_t spare  # Of the options.

    cdef int rest_holds(self, const uint64_t* state) except -1

    cdef inline int holds(self, const uint64_t* state) except -1:
        cdef int32_t i
        for i in range(self.layout.words):
            if state[i] & self.masks.data[i] != <uint64_t> self.values.data[i]:
                return False
        return not self.several.misses(state, 1) and (self.rest is None or self.rest_holds(state))
