"""Single moves, read off the decision diagrams."""

from libc.stdint cimport int32_t, int64_t, uint32_t

from planner.control._meter cimport Meter
from planner.containers._types cimport word_t
from planner.containers._vectors cimport Ints, filled_longs
from planner.successors._generator cimport Edge, SuccessorGenerator, add_edge
from planner.grounding._diagrams cimport Branch, Diagrams, apply_leaf, child_for, children_of, cost_of
from planner.grounding._goal_test cimport GoalTest
from planner.machine._variables cimport NO_VARIABLE, Bits, get_value_index

cdef enum:
    VISITED_BITS = 8


cdef class DiagramSuccessors(SuccessorGenerator):
    """In a projection, a test of a forgotten variable passes every way.

    A forgotten anchor may have any value index, so `other_buckets` must then list those of its buckets that matter.
    """

    def __init__(self, Diagrams diagrams, GoalTest goal, Meter meter, other_buckets=()):
        super().__init__(goal.layout, goal, meter)
        self.diagrams, self.other_buckets = diagrams, Ints(other_buckets)
        self.visited = filled_longs(1 << VISITED_BITS, 0)

    def fork(self, Meter meter):
        return DiagramSuccessors(self.diagrams, self.goal.fork(meter), meter, self.other_buckets.tolist())

    cdef int expand(self, const word_t* state) except -1 nogil:
        cdef const Bits* bits
        cdef int32_t i, anchor
        for i in range(self.diagrams.anchor_table.size):
            anchor = self.diagrams.anchor_table.data[i].variable
            bits = self.layout.bits + anchor
            if bits.kept or anchor == NO_VARIABLE:
                follow_bucket(self, self.diagrams.bucket(i, get_value_index(bits, state)), state)
        for i in range(self.other_buckets.size):
            follow_bucket(self, self.diagrams.entries(self.other_buckets.data[i]), state)
        return 0

    cdef int follow_all(self, int32_t node, int32_t label, const word_t* state) except -1 nogil:
        cdef int64_t* visited = self.visited.data + (<uint32_t> node * 0x9E3779B1U >> (32 - VISITED_BITS))
        cdef int64_t stamp = self.visit << 32 | <uint32_t> node
        if node == 0 or visited[0] == stamp:
            return 0
        visited[0] = stamp
        if node < 0:
            return self.take(node, label, state)
        cdef const Branch* branch = self.diagrams.branch(node)
        cdef const Bits* bits = self.layout.bits + branch.variable
        cdef int32_t value_index = (
            get_value_index(bits, state) if bits.kept else self.assumed_value(branch.variable, state)
        )
        if value_index >= 0:
            return self.follow_all(child_for(branch, value_index), label, state)
        cdef const int32_t* children = children_of(branch)
        self.meter.tick(1 + self.diagrams.child_count(node) // 16)
        for value_index in range(self.diagrams.child_count(node)):
            if value_index == 0 or children[value_index] != children[value_index - 1]:
                self.follow_all(children[value_index], label, state)
        return 0

    cdef int32_t assumed_value(self, int32_t variable, const word_t* state) noexcept nogil:
        """The value index that a forgotten variable must have, or -1 if it may have any."""
        return -1

    cdef int take(self, int32_t node, int32_t label, const word_t* state) except -1 nogil:
        cdef Edge edge = Edge(cost_of(self.diagrams.leaf(node)), label, node)
        apply_leaf(self.diagrams.leaf(node), self.layout.bits, add_edge(self, state, edge))
        return 0
