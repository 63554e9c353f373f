"""A pattern database over the reachable part of a projection."""

cimport cython

from planner.containers._graph cimport Dijkstra, Graph
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport INFINITE_COST, same_state, state_id, words_of
from planner.containers._vectors cimport Ints, Longs, Words
from planner.control._meter cimport Meter
from planner.grounding._goal_test cimport GoalTest
from planner.machine._variables cimport Layout
from planner.search.heuristics._stored_distances cimport Projector
from planner.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of

from planner.search.heuristics._stored_distances import IndexedDistances, StoredDistances

cdef enum:
    SMALL_TABLE = 1024


@cython.final
cdef class Projection:
    """A smaller world in which some variables are forgotten, solved exactly.

    Every real plan is a plan here at the same cost, so distances here are admissible. Only the states that can
    be reached from the start are listed. `keeps_edges` also keeps what each edge does, for the tour.
    """

    def __init__(self, SuccessorGenerator successors, bytes start, bint keeps_edges=False, Projector projector=None):
        cdef Words abstract = Words(successors.words)
        cdef state_id state
        self.projector = projector or Projector(successors.layout)
        self.states, self.reversed, self.leaves = StateRegistry(abstract.size, 1, successors.meter), Graph(1), Ints()
        self.projector.project(words_of(start), abstract.data)
        self.states.insert(abstract.data)
        with nogil:
            self.explore(successors, keeps_edges)
        cdef Longs distances = self.distances(successors.goal, successors.meter)
        for state in range(self.states.size):
            self.states.record(state)[0] = distances.data[state]
        if not keeps_edges:
            self.reversed = None

    @property
    def size(self):
        return self.states.size

    def heuristic(self, Meter meter, bint may_index=False):
        """With `may_index`, a pattern whose bits lie together needs no hashing, unless that takes far more room."""
        cdef Layout layout = self.projector.layout
        mask = int(layout.masks.data[0])
        if may_index and type(self.projector) is Projector and layout.words == 1 and mask:
            shift = (mask & -mask).bit_length() - 1
            if mask >> shift < max(SMALL_TABLE, 2 * self.states.slots.size):
                return IndexedDistances(layout, self.states, shift)
        return StoredDistances(self.projector, self.states, 0, INFINITE_COST, None, meter)

    cdef int explore(self, SuccessorGenerator successors, bint keeps_edges) except -1 nogil:
        cdef int words = self.states.words
        cdef state_id source = 0
        cdef Edge* edge
        cdef Py_ssize_t i
        while source < self.states.size:
            successors.count = 0
            successors.expand(self.states.state(source))
            successors.meter.tick((1 + successors.count) * (2 + words // 8))
            for i in range(successors.count):
                edge = edge_at(successors, i)
                if keeps_edges:
                    self.leaves.push(edge.leaf)
                elif same_state(target_of(edge), self.states.state(source), words):
                    continue
                self.reversed.add(self.states.insert(target_of(edge)), source, edge.cost)
            source += 1
        return 0

    cdef Longs distances(self, GoalTest goal, Meter meter):
        """By state, to the nearest one that meets a goal."""
        cdef Dijkstra search = Dijkstra(self.states.size, self.reversed.least_cost, self.reversed.most_cost)
        cdef state_id state
        with nogil:
            for state in range(self.states.size):
                if goal.holds(self.states.state(state)):
                    search.relax(state, 0)
            search.run(self.reversed, meter)
        return search.costs
