"""Depth-first graph search: some plan, often a very long one."""

cimport cython
from libc.stdint cimport int64_t

from planner.search.algorithms._search cimport Observer, Search
from planner.containers._types cimport add_costs, cost_t, state_id
from planner.containers._vectors cimport Ints
from planner.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of

cdef struct Node:  # A state's record in the registry.
    cost_t cost
    int64_t is_expanded


@cython.final
cdef class DepthFirst(Search):
    """Tries moves in the rules' order, and expands each state once.

    A waiting state that is reached again goes to the top of the stack, as it would in a recursive search.
    """

    cdef Ints stack

    def __init__(self, SuccessorGenerator successors, bytes start, Observer observer=None):
        super().__init__(successors, None, start, sizeof(Node) // 8, observer)
        self.stack = Ints([0])
        if observer is not None:
            observer.reached(0, self.state_of(0), -1, -1, 0, 0)

    cdef inline Node* record(self, state_id id) noexcept nogil:
        return <Node*> self.registry.record(id)

    cdef int run(self, int64_t expansions, int64_t work) except -1 nogil:
        cdef state_id id
        while self.found < 0 and not self.exhausted and self.meter.work < work:
            id = self.stack.data[self.stack.size - 1]
            if self.record(id).is_expanded:
                self.stack.resize(self.stack.size - 1)
            elif self.successors.goal.holds(self.state_of(id)):
                self.found = id
            elif self.expanded >= expansions:
                return 0
            else:
                self.stack.resize(self.stack.size - 1)
                self.descend(id)
            self.exhausted = self.stack.size == 0
        return 0

    cdef int descend(self, state_id parent) except -1 nogil:
        cdef state_id id
        cdef Edge* edge
        cdef Py_ssize_t position
        self.record(parent).is_expanded = True
        self.successors.count = 0
        self.expand(parent)
        for position in range(self.successors.count - 1, -1, -1):
            edge = edge_at(self.successors, position)
            id = self.register(target_of(edge), parent)
            if not self.record(id).is_expanded:
                self.record(id).cost, self.parents.data[id] = add_costs(self.record(parent).cost, edge.cost), parent
                self.stack.push(id)
                if self.observer is not None:
                    self.observer.reached(id, target_of(edge), parent, edge.label, self.record(id).cost, 0)
        self.peak_frontier = max(self.peak_frontier, self.registry.size - self.expanded)
        return 0

    def lower_bound(self):
        return 0
