cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._types cimport word_t
from planner.containers._vectors cimport Longs, Words
from planner.machine._machine cimport Machine
from planner.machine._variables cimport Layout, get_value_index


@cython.final
cdef class WeightedSum:
    cdef Layout layout
    cdef Longs terms  # For each variable: its number, and where its weights start.
    cdef Longs weights

    cdef inline int64_t up_to(self, const word_t* state, int64_t most) noexcept nogil:
        """The sum in a state. It stops adding once it is past `most`."""
        cdef const int64_t* term = self.terms.data
        cdef int64_t total = 0
        while total <= most and term < self.terms.data + self.terms.size:
            total += self.weights.data[term[1] + get_value_index(self.layout.bits + term[0], state)]
            term += 2
        return total


@cython.final
cdef class GoalTest:
    cdef readonly Layout layout
    cdef readonly object goal
    cdef Words masks, values  # By word, for the facts with one value index.
    cdef WeightedSum misses  # Counts the other facts that do not hold.
    cdef WeightedSum shortfall
    cdef int64_t slack
    cdef Machine rest

    cdef int rest_holds(self, const word_t* state) except -1 nogil

    cdef inline bint facts_hold(self, const word_t* state) noexcept nogil:
        cdef int32_t word
        for word in range(self.layout.words):
            if state[word] & self.masks.data[word] != self.values.data[word]:
                return False
        return self.misses.up_to(state, 0) == 0 and self.shortfall.up_to(state, self.slack) <= self.slack

    cdef inline int holds(self, const word_t* state) except -1 nogil:
        return self.facts_hold(state) and (self.rest is None or self.rest_holds(state))
