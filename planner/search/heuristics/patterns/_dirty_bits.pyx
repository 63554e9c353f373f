"""The dirty-bit abstraction: a projection with one bit of memory for each group of forgotten variables."""

cimport cython
from libc.stdint cimport int32_t, uint64_t

from planner.containers._types cimport word_t, words_of
from planner.containers._vectors cimport Ints, Vector, Words, filled_ints
from planner.control._meter cimport Meter
from planner.grounding._diagrams cimport Diagrams, Effect, Leaf, effects_of
from planner.grounding._goal_test cimport GoalTest
from planner.machine._variables cimport NO_VARIABLE, Bits, Layout, get_value_index
from planner.search.heuristics._stored_distances cimport Projector
from planner.successors._diagram_successors cimport DiagramSuccessors
from planner.successors._generator cimport edge_at, target_of

cdef struct Part:  # The bits that one variable has in a whole state, with those of its neighbours in the group.
    int32_t word
    uint64_t mask
    uint64_t start  # That word in the start state.
    uint64_t dirty_bit


@cython.final
cdef class Parts(Vector):
    cdef Part* data

    def __cinit__(self):
        self.hold(&self.data, sizeof(Part))


@cython.final
cdef class DirtyBits(Projector):
    """A group is dirty once any of its variables has changed. The dirty bits are one more word at a state's end."""

    cdef Words dirty_bits  # By variable: its group's bit, or 0.
    cdef Ints starts  # By variable.
    cdef Parts parts

    def __init__(self, Layout layout, Layout whole, bytes start, groups):
        cdef const Bits* bits
        cdef int32_t variable, word
        cdef uint64_t dirty_bit
        super().__init__(layout)
        self.words += 1
        self.dirty_bits, self.starts, self.parts = Words(whole.count), filled_ints(whole.count, 0), Parts()
        for number, group in enumerate(groups):
            word, dirty_bit = -1, 1 << number
            for variable in group:
                bits = whole.bits + variable
                if bits.word != word:
                    word = bits.word
                    self.parts.data[self.parts.append()] = Part(word, 0, words_of(start)[word], dirty_bit)
                self.parts.data[self.parts.size - 1].mask |= bits.mask << bits.shift
                self.dirty_bits.data[variable] = dirty_bit
                self.starts.data[variable] = get_value_index(bits, words_of(start))

    cdef bint project(self, const word_t* state, word_t* abstract) noexcept nogil:
        cdef const Part* part = self.parts.data
        cdef uint64_t dirty = 0
        while part < self.parts.data + self.parts.size:
            if (state[part.word] ^ part.start) & part.mask:
                dirty |= part.dirty_bit
            part += 1
        self.layout.project(state, abstract)
        abstract[self.words - 1] = dirty
        return True


@cython.final
cdef class DirtyBitSuccessors(DiagramSuccessors):
    """Until a group is dirty, its variables are as at the start. So no door is open before the first key is found."""

    cdef DirtyBits table

    def __init__(self, Diagrams diagrams, GoalTest goal, Meter meter, other_buckets, DirtyBits table):
        super().__init__(diagrams, goal, meter, other_buckets)
        self.table, self.words = table, table.words

    def fork(self, meter):
        return DirtyBitSuccessors(self.diagrams, self.goal, meter, self.other_buckets.tolist(), self.table)

    cdef int32_t assumed_value(self, int32_t variable, const word_t* state) noexcept nogil:
        if variable != NO_VARIABLE and self.table.dirty_bits.data[variable] & ~state[self.words - 1]:
            return self.table.starts.data[variable]
        return -1

    cdef int take(self, int32_t node, int32_t label, const word_t* state) except -1 nogil:
        cdef const Leaf* leaf = self.diagrams.leaf(node)
        cdef const Effect* effects = effects_of(leaf)
        cdef int32_t i
        DiagramSuccessors.take(self, node, label, state)
        cdef word_t* dirty = target_of(edge_at(self, self.count - 1)) + self.words - 1
        for i in range(leaf.count):
            if effects[i].value_index != self.table.starts.data[effects[i].variable]:
                dirty[0] |= self.table.dirty_bits.data[effects[i].variable]
        return 0
