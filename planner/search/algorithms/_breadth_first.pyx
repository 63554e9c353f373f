"""Breadth-first search: the plan of fewest moves, whatever they cost."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.algorithms._search cimport Search
from planner.search.successors._generator cimport SuccessorGenerator, edge_at, target_of


@cython.final
cdef class BreadthFirst(Search):
    """The store numbers states in order of arrival, so it is the queue. Goals are noticed as they arrive."""

    cdef int32_t layer_end
    cdef int64_t depth

    def __init__(self, SuccessorGenerator space, bytes start):
        super().__init__(space, None, start, 0)
        self.layer_end = 1
        if space.goal.holds(self.store.state(0)):
            self.found = 0

    def advance(self, int64_t expansions, int64_t work):
        cdef const uint64_t* successor
        cdef int32_t number, fresh
        cdef Py_ssize_t i
        expansions += self.expanded
        work += self.meter.work
        while self.found < 0 and not self.exhausted and self.expanded < expansions and self.meter.work < work:
            number = self.expanded
            if number == self.layer_end:
                self.depth, self.layer_end = self.depth + 1, self.store.size
            self.space.count = 0
            self.expand(number)
            for i in range(self.space.count):
                successor, fresh = target_of(edge_at(self.space, i)), self.store.size
                if self.record(successor, self.store.hash_of(successor), number) == fresh:
                    if self.space.goal.holds(successor):
                        self.found = fresh
                        return
            self.exhausted = self.expanded == self.store.size

    def lower_bound(self):
        """In moves."""
        return 0 if self.found == 0 else self.depth + 1
