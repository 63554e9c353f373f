"""What every way of expanding a state has in common."""

from planner.control._meter cimport Meter
from planner.containers._types cimport as_bytes, word_t, words_of
from planner.containers._vectors cimport Words
from planner.grounding._goal_test cimport GoalTest
from planner.machine._variables cimport Layout


cdef class SuccessorGenerator:
    """`expand` adds a state's edges to those already held. Set `count` to 0 to drop them.

    A layout that forgets variables makes this a projection. The goal test, if any, has the same layout.
    """

    def __init__(self, Layout layout, GoalTest goal, Meter meter):
        self.goal, self.layout, self.meter = goal, layout, meter
        self.words = self.layout.words
        self.edges = Words()

    cdef int expand(self, const word_t* state) except -1 nogil:
        return 0

    def fork(self, Meter meter):
        """A generator over the same tables with scratch space of its own, for another thread."""
        raise NotImplementedError

    cdef list labels(self, const word_t* state, Py_ssize_t position):
        """The moves of one of the edges of a state that has just been expanded."""
        return [edge_at(self, position).label]

    def single_moves(self):
        """A generator over the same states, whose edges are single moves."""
        return self

    def after(self, bytes state, int label):
        """The state that a single move leads to."""
        for other, _, target in self.successors(state):
            if other == label:
                return target
        raise ValueError("the move does not apply")

    def successors(self, bytes state):
        """The label, cost and state of each edge."""
        cdef Edge* edge
        self.count = 0
        self.expand(words_of(state))
        found = []
        for position in range(self.count):
            edge = edge_at(self, position)
            found.append((edge.label, edge.cost, as_bytes(target_of(edge), self.words)))
        return found
