"""Breadth-first search: the plan of fewest moves, whatever they cost."""

cimport cython
from libc.stdint cimport int64_t

from planner.search.algorithms._search cimport Observer, Search
from planner.containers._types cimport state_id
from planner.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of


@cython.final
cdef class BreadthFirst(Search):
    """The registry numbers states in order of arrival, so it is the queue. Goals are noticed as they arrive.

    An observer is told the number of moves as the cost.
    """

    cdef state_id layer_end
    cdef int64_t depth

    def __init__(self, SuccessorGenerator successors, bytes start, Observer observer=None):
        super().__init__(successors, None, start, 0, observer)
        self.layer_end = 1
        if observer is not None:
            observer.reached(0, self.state_of(0), -1, -1, 0, 0)
        if successors.goal.holds(self.state_of(0)):
            self.found = 0

    cdef int run(self, int64_t expansions, int64_t work) except -1 nogil:
        cdef state_id id, new
        cdef Edge* edge
        cdef Py_ssize_t position
        while self.found < 0 and not self.exhausted and self.expanded < expansions and self.meter.work < work:
            id = self.expanded
            if id == self.layer_end:
                self.depth, self.layer_end = self.depth + 1, self.registry.size
            self.successors.count = 0
            self.expand(id)
            for position in range(self.successors.count):
                edge, new = edge_at(self.successors, position), self.registry.size
                if self.register(target_of(edge), id) == new:
                    self.peak_frontier = max(self.peak_frontier, self.registry.size - self.expanded)
                    if self.observer is not None:
                        self.observer.reached(new, target_of(edge), id, edge.label, self.depth + 1, 0)
                    if self.successors.goal.holds(target_of(edge)):
                        self.found = new
                        return 0
            self.exhausted = self.expanded == self.registry.size
        return 0

    def lower_bound(self):
        """In moves."""
        return 0 if self.found == 0 else self.depth + 1
