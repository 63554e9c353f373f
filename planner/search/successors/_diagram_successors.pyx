"""Single moves, read off the decision diagrams."""

from libc.stdint cimport int32_t, int64_t, uint32_t

from planner.search.containers._meter cimport Meter
from planner.search.containers._types cimport word_t
from planner.search.containers._vectors cimport Ints, Longs
from planner.search.successors._generator cimport Edge, SuccessorGenerator, add_edge
from planner.search.translate._diagrams cimport Branch, Choice, Diagrams, apply_leaf, child_for, children_of, cost_of
from planner.search.translate._goal_test cimport GoalTest
from planner.search.translate._variables cimport NO_VARIABLE, Bits, get_code

cdef enum:
    VISITED_BITS = 8


cdef class DiagramSuccessors(SuccessorGenerator):
    """In a projection, a test of a forgotten variable passes every way.

    A forgotten anchor may have any code, so `other_menus` must then list those of its menus that matter.
    """

    def __init__(self, Diagrams diagrams, GoalTest goal, Meter meter, other_menus=()):
        super().__init__(goal, meter)
        self.diagrams, self.other_menus, self.visited = diagrams, Ints(other_menus), Longs()
        self.visited.fill(1 << VISITED_BITS, 0)

    cdef int expand(self, const word_t* state) except -1 nogil:
        cdef const Bits* bits
        cdef int32_t i, menu
        for i in range(self.diagrams.anchor_count):
            bits = self.layout.bits + self.diagrams.anchor(i).variable
            if bits.kept or self.diagrams.anchor(i).variable == NO_VARIABLE:
                follow_menu(self, self.diagrams.menu(i, get_code(bits, state)), state)
        for i in range(self.other_menus.size):
            menu = self.diagrams.menus.data[self.other_menus.data[i]]
            follow_menu(self, <const Choice*> (self.diagrams.pool.items.data + menu), state)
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
        cdef int32_t code = get_code(bits, state) if bits.kept else self.assumed_code(branch.variable, state)
        if code >= 0:
            return self.follow_all(child_for(branch, code), label, state)
        cdef const int32_t* children = children_of(branch)
        self.meter.tick(1 + self.diagrams.child_count(node) // 16)
        for code in range(self.diagrams.child_count(node)):
            if code == 0 or children[code] != children[code - 1]:
                self.follow_all(children[code], label, state)
        return 0

    cdef int32_t assumed_code(self, int32_t variable, const word_t* state) noexcept nogil:
        """The code that a forgotten variable must have, or -1 if it may have any."""
        return -1

    cdef int take(self, int32_t node, int32_t label, const word_t* state) except -1 nogil:
        cdef Edge edge = Edge(cost_of(self.diagrams.leaf(node)), label, node)
        apply_leaf(self.diagrams.leaf(node), self.layout.bits, add_edge(self, state, edge))
        return 0
