"""The dirty-bit abstraction: a projection with one bit of memory for each group of forgotten variables."""

cimport cython
from libc.stdint cimport int32_t, uint64_t

from planner.control._meter cimport Meter
from planner.containers._types cimport word_t, words_of
from planner.containers._vectors cimport Ints, Longs
from planner.search.successors._diagram_successors cimport DiagramSuccessors
from planner.search.successors._generator cimport edge_at, target_of
from planner.grounding._diagrams cimport Diagrams, Effect, Leaf, effects_of
from planner.grounding._goal_test cimport GoalTest
from planner.machine._variables cimport NO_VARIABLE, Bits, Layout, get_value_index

cdef struct Part:  # The bits that one group has in one word of a whole state.
    uint64_t word, mask
    uint64_t start  # That word in the start state.
    uint64_t dirty_bit


@cython.final
cdef class DirtyBitSuccessors(DiagramSuccessors):
    """A group becomes dirty when a move changes any of its variables. Until then, they are as at the start.

    So no door is open before the first key is found. The dirty bits are one more word at a state's end.
    """

    cdef Longs dirty_bits  # By variable: its group's bit, or 0.
    cdef Ints starts  # By variable.
    cdef Longs parts

    def __init__(self, Diagrams diagrams, GoalTest goal, Meter meter, other_buckets, Layout whole, bytes start, groups):
        cdef const Bits* bits
        cdef int32_t variable
        cdef Part* part
        if len(groups) > 64:
            raise ValueError("the dirty bits must fit one word")
        super().__init__(diagrams, goal, meter, other_buckets)
        self.words += 1
        self.dirty_bits, self.starts, self.parts = Longs(), Ints(), Longs()
        self.dirty_bits.fill(whole.count, 0)
        self.starts.fill(whole.count, 0)
        for number, group in enumerate(groups):
            part = NULL
            for variable in group:
                bits = whole.bits + variable
                if part == NULL or part.word != <uint64_t> bits.word:
                    self.parts.resize(self.parts.size + sizeof(Part) // 8)
                    part = <Part*> (self.parts.data + self.parts.size) - 1
                    part[0] = Part(bits.word, 0, words_of(start)[bits.word], <uint64_t> 1 << <int> number)
                part.mask |= bits.mask << bits.shift
                self.dirty_bits.data[variable] = part.dirty_bit
                self.starts.data[variable] = get_value_index(bits, words_of(start))

    cdef void project(self, const word_t* whole, word_t* state) noexcept nogil:
        cdef const Part* part = <const Part*> self.parts.data
        cdef uint64_t dirty = 0
        while part < <const Part*> (self.parts.data + self.parts.size):
            if (whole[part.word] ^ part.start) & part.mask:
                dirty |= part.dirty_bit
            part += 1
        self.layout.project(whole, state)
        state[self.words - 1] = dirty

    cdef int32_t assumed_value(self, int32_t variable, const word_t* state) noexcept nogil:
        if variable != NO_VARIABLE and self.dirty_bits.data[variable] & ~state[self.words - 1]:
            return self.starts.data[variable]
        return -1

    cdef int take(self, int32_t node, int32_t label, const word_t* state) except -1 nogil:
        cdef const Leaf* leaf = self.diagrams.leaf(node)
        cdef const Effect* effects = effects_of(leaf)
        cdef int32_t i
        DiagramSuccessors.take(self, node, label, state)
        for i in range(leaf.count):
            if effects[i].value_index != self.starts.data[effects[i].variable]:
                target_of(edge_at(self, self.count - 1))[self.words - 1] |= self.dirty_bits.data[effects[i].variable]
        return 0
