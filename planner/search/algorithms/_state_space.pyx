"""Lists the states that can be reached, nearest first, and tests a heuristic on each move between them."""

cimport cython
from libc.stdint cimport int64_t

from planner.search.algorithms._search cimport Search
from planner.containers._types cimport cost_t, state_id
from planner.search.heuristics._heuristic cimport Heuristic
from planner.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of


@cython.final
cdef class StateSpace(Search):
    """A breadth-first search that goes on past the goals. A state's record is its estimate.

    An excess of no more than `tolerance` is put down to rounding.
    """

    cdef cost_t tolerance
    cdef readonly state_id overestimated_goal  # The first whose estimate is not 0, or -1.
    cdef readonly state_id inconsistent  # The first whose estimate falls by more than a move costs, or -1.
    cdef readonly int label  # Of that move.

    def __init__(self, SuccessorGenerator successors, Heuristic heuristic, bytes start, cost_t tolerance):
        super().__init__(successors, heuristic, start, 1)
        self.tolerance = tolerance
        self.overestimated_goal = self.inconsistent = -1
        self.assess(0)

    cdef int assess(self, state_id id) except -1 nogil:
        cdef cost_t estimate = self.heuristic.estimate(self.state_of(id))
        self.registry.record(id)[0] = estimate
        if self.overestimated_goal < 0 and estimate > self.tolerance and self.successors.goal.holds(self.state_of(id)):
            self.overestimated_goal = id
        return 0

    cdef int run(self, int64_t expansions, int64_t work) except -1 nogil:
        cdef state_id source
        cdef Py_ssize_t position
        while not self.exhausted and self.expanded < expansions and self.meter.work < work:
            source, self.successors.count = self.expanded, 0
            self.expand(source)
            for position in range(self.successors.count):
                self.follow(source, edge_at(self.successors, position))
            self.exhausted = self.expanded == self.registry.size
        return 0

    cdef int follow(self, state_id source, Edge* edge) except -1 nogil:
        cdef state_id new = self.registry.size
        cdef state_id target = self.register(target_of(edge), source)
        if target == new:
            self.assess(target)
        cdef cost_t fall = self.registry.record(source)[0] - self.registry.record(target)[0]
        if self.inconsistent < 0 and fall > edge.cost + self.tolerance:
            self.inconsistent, self.label = source, edge.label
        return 0

    def overestimated(self, Heuristic perfect):
        """The first state whose estimate is above its true cost, or -1, and how many such states there are."""
        cdef state_id id, first = -1, count = 0
        with nogil:
            for id in range(self.registry.size - 1, -1, -1):
                if self.registry.record(id)[0] > perfect.estimate(self.state_of(id)) + self.tolerance:
                    first, count = id, count + 1
        return first, count
