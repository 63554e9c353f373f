"""A pattern database over the reachable part of a projection."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._queues cimport BucketQueue
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport INFINITE_COST, MAX_COST, cost_t, same_state, state_id, word_t, words_of
from planner.containers._vectors cimport Ints, Longs
from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of
from planner.grounding._goal_test cimport GoalTest


@cython.final
cdef class Projection(Heuristic):
    """A smaller world in which some variables are forgotten, solved exactly.

    Every real plan is a plan here at the same cost, so distances here are admissible. Only the states that can
    be reached from the start are listed. `keeps_edges` also keeps what each edge does, for the tour.
    """

    def __init__(self, SuccessorGenerator successors, bytes start, bint keeps_edges=False):
        self.successors = successors
        self.states = StateRegistry(successors.words, 0, successors.meter)
        self.scratch, self.costs = Longs([0] * successors.words), Longs()
        self.sources, self.leaves, self.latest, self.earlier = Ints(), Ints(), Ints([-1]), Ints()
        successors.project(words_of(start), <word_t*> self.scratch.data)
        self.states.insert(<word_t*> self.scratch.data)
        with nogil:
            self.explore(keeps_edges)
        self.remaining = self.distances(successors.goal)
        if not keeps_edges:
            self.drop_edges()

    @property
    def size(self):
        return self.states.size

    cdef int explore(self, bint keeps_edges) except -1 nogil:
        cdef int words = self.states.words
        cdef state_id source = 0, target
        cdef Edge* edge
        cdef Py_ssize_t i
        while source < self.states.size:
            self.successors.count = 0
            self.successors.expand(self.states.state(source))
            self.successors.meter.tick((1 + self.successors.count) * (2 + words // 8))
            for i in range(self.successors.count):
                edge = edge_at(self.successors, i)
                if not keeps_edges and same_state(target_of(edge), self.states.state(source), words):
                    continue
                target = self.states.insert(target_of(edge))
                if target == self.latest.size:
                    self.latest.push(-1)
                self.earlier.push(self.latest.data[target])
                self.latest.data[target] = self.sources.size
                self.sources.push(source)
                self.costs.push(edge.cost)
                if keeps_edges:
                    self.leaves.push(edge.leaf)
            source += 1
        return 0

    cdef Longs distances(self, GoalTest goal):
        """Dijkstra's algorithm, backwards from the states that meet a goal."""
        cdef Longs distances = Longs()
        cdef BucketQueue queue = BucketQueue()
        cdef state_id state, source
        cdef int32_t edge
        cdef cost_t key, through
        with nogil:
            distances.fill(self.states.size, INFINITE_COST)
            for state in range(self.states.size):
                if goal.holds(self.states.state(state)):
                    distances.data[state] = 0
                    queue.push(0, 0, state)
            while not queue.is_empty():
                key = queue.least_key()
                state = queue.pop()
                self.successors.meter.tick(1)
                edge = self.latest.data[state] if key == distances.data[state] else -1
                while edge >= 0:
                    source, through = self.sources.data[edge], min(MAX_COST, key + self.costs.data[edge])
                    if through < distances.data[source]:
                        distances.data[source] = through
                        queue.push(through, 0, source)
                    edge = self.earlier.data[edge]
        return distances

    cdef drop_edges(self):
        self.sources = self.leaves = self.latest = self.earlier = self.costs = None

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef state_id found = self.locate(state)
        self.successors.meter.tick(1)
        return self.remaining.data[found] if found >= 0 else 0
