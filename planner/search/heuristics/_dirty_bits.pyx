"""A projection's moves, with one bit of memory for each group of forgotten variables."""

cimport cython
from libc.stdint cimport int32_t, uint64_t

from planner.search.containers._vectors cimport Ints, Longs, Meter
from planner.search.translate._diagrams cimport Diagrams, Effect, Leaf, effects_of
from planner.search.translate._goal cimport Goal
from planner.search.successors._generator cimport DiagramSuccessors, edge_at, target_of
from planner.search.translate._variables cimport Bits, Layout, get

cdef struct Part:  # The bits that one group has in one word of a whole state.
    uint64_t word, mask, start, seal


@cython.final
cdef class DirtyBitSuccessors(DiagramSuccessors):
    """A group's *seal* breaks when a move changes any of its variables. Until then, they are as at the start.

    So no door is open before the first key is found. The broken seals are one more word at a state's end.
    """

    cdef Longs seals  # By variable: its group's bit, or 0.
    cdef Ints starts  # By variable.
    cdef Longs parts

    def __init__(self, Diagrams diagrams, Goal goal, Meter meter, Layout whole, bytes start, groups):
        cdef const uint64_t* words = <const uint64_t*> <const char*> start
        cdef const Bits* bits
        cdef int32_t variable
        cdef Part* part
        if len(groups) > 64:
            raise ValueError("the seals must fit one word")
        super().__init__(diagrams, goal, meter)
        self.words += 1
        self.seals, self.starts, self.parts = Longs(), Ints(), Longs()
        self.seals.fill(whole.count, 0)
        self.starts.fill(whole.count, 0)
        for number, group in enumerate(groups):
            part = NULL
            for variable in group:
                bits = whole.bits + variable
                if part == NULL or part.word != <uint64_t> bits.word:
                    self.parts.resize(self.parts.size + sizeof(Part) // 8)
                    part = <Part*> (self.parts.data + self.parts.size) - 1
                    part[0] = Part(bits.word, 0, words[bits.word], <uint64_t> 1 << <int> number)
                part.mask |= bits.mask << bits.shift
                self.seals.data[variable], self.starts.data[variable] = part.seal, get(bits, words)

    cdef void project(self, const uint64_t* whole, uint64_t* state) noexcept:
        cdef const Part* part = <const Part*> self.parts.data
        cdef uint64_t broken = 0
        while part < <const Part*> (self.parts.data + self.parts.size):
            if (whole[part.word] ^ part.start) & part.mask:
                broken |= part.seal
            part += 1
        self.layout.project(whole, state)
        state[self.words - 1] = broken

    cdef int32_t recall(self, int32_t variable, const uint64_t* state) noexcept:
        return self.starts.data[variable] if self.seals.data[variable] & ~state[self.words - 1] else -1

    cdef int take(self, int32_t node, int32_t label, const uint64_t* state) except -1:
        cdef const Leaf* leaf = self.diagrams.leaf(node)
        cdef const Effect* effects = effects_of(leaf)
        cdef int32_t i
        DiagramSuccessors.take(self, node, label, state)
        for i in range(leaf.count):
            if effects[i].code != self.starts.data[effects[i].variable]:
                target_of(edge_at(self, self.count - 1))[self.words - 1] |= self.seals.data[effects[i].variable]
        return 0
