"""Recognises the states that hold a pair of facts from which no plan leads."""

cimport cython
from libc.stdint cimport int32_t, uint64_t

from planner.control._meter cimport Meter
from planner.containers._types cimport INFINITE_COST, cost_t, word_t
from planner.containers._vectors cimport Ints, Words
from planner.search.heuristics._heuristic cimport Heuristic
from planner.invariants._mutexes cimport Pairs, has_bit
from planner.machine._variables cimport Layout, get_value_index


@cython.final
cdef class DeadEnds(Heuristic):
    cdef Pairs pairs
    cdef Layout layout
    cdef Ints variables
    cdef Words allowed  # The facts that fit all that have been looked at.
    cdef Meter meter

    def __init__(self, Pairs pairs, Layout layout, variables, Meter meter):
        self.pairs, self.layout, self.variables, self.meter = pairs, layout, Ints(variables), meter
        self.allowed = Words(pairs.words)

    def fork(self, meter):
        return DeadEnds(self.pairs, self.layout, self.variables.tolist(), meter)

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef uint64_t* allowed = self.allowed.data
        cdef const uint64_t* row
        cdef int32_t i, variable, fact, word, words = self.pairs.words
        self.meter.tick(1 + self.variables.size * (4 + words) // 48)
        for word in range(words):
            allowed[word] = ~<uint64_t> 0
        for i in range(self.variables.size):
            variable = self.variables.data[i]
            fact = self.pairs.fact(variable, get_value_index(self.layout.bits + variable, state))
            row = self.pairs.row(fact)
            for word in range(words):
                allowed[word] &= row[word]
            if not has_bit(allowed, fact):
                return INFINITE_COST
        return 0
