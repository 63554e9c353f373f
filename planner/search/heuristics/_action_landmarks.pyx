"""Counts the landmarks that are still needed, and that have no move in common."""

cimport cython

from planner.containers._types cimport MAX_COST, cost_t, word_t
from planner.containers._vectors cimport Words
from planner.control._meter cimport Meter
from planner.machine._variables cimport Bits, Layout, set_value_index
from planner.search.heuristics._heuristic cimport Heuristic


@cython.final
cdef class ActionLandmarks(Heuristic):
    """By landmark, `groups` has the facts that need it, and `overlaps` a bit for each that shares a move with it."""

    cdef Words values  # The state that has all of the facts.
    cdef Words masks  # By landmark, and then by word: the bits of its facts.
    cdef Words overlaps
    cdef cost_t price
    cdef Meter meter
    cdef object arguments

    def __init__(self, Layout layout, groups, overlaps, cost_t price, Meter meter):
        cdef const Bits* bits
        cdef Py_ssize_t number
        self.values, self.masks = Words(layout.words), Words(layout.words * len(groups))
        self.overlaps, self.price, self.meter = Words(len(groups)), min(price, MAX_COST // len(groups)), meter
        self.arguments = layout, groups, overlaps, price
        for number, facts in enumerate(groups):
            self.overlaps.data[number] = overlaps[number]
            for variable, value_index in facts.items():
                bits = layout.bits + <int> variable
                set_value_index(bits, self.values.data, value_index)
                set_value_index(bits, self.masks.data + number * layout.words, bits.mask)

    def fork(self, meter):
        return ActionLandmarks(*self.arguments, meter)

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef Py_ssize_t number, word, words = self.values.size
        cdef word_t missing, counted = 0
        cdef cost_t total = 0
        for number in range(self.overlaps.size):
            missing = 0
            for word in range(words):
                missing |= (state[word] ^ self.values.data[word]) & self.masks.data[number * words + word]
            if missing and not counted & self.overlaps.data[number]:
                counted, total = counted | <word_t> 1 << number, total + self.price
        self.meter.tick(self.masks.size // 32)
        return total
