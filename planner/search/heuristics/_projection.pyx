"""A smaller world in which some variables are forgotten, solved exactly."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.containers._vectors cimport MAX_COST, INFINITE_COST, Ints, Longs
from planner.search.translate._goal cimport Goal
from planner.search.containers._queues cimport Buckets
from planner.search.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of
from planner.search.containers._registry cimport StateRegistry, same


@cython.final
cdef class Projection(Heuristic):
    """Every plan of the real world is a plan here at the same cost, so distances here are lower bounds.

    Only the states that can be reached from the start are listed. `with_leaves` keeps what each edge does,
    and the edges themselves, for the tour bound.
    """

    def __init__(self, SuccessorGenerator space, bytes start, bint with_leaves=False):
        cdef uint64_t* state
        cdef int32_t source = 0, target
        cdef Edge* edge
        cdef Py_ssize_t i
        self.space = space
        self.store = StateRegistry(space.words, 0, space.meter)
        self.scratch, self.costs = Longs(), Longs()
        self.sources, self.leaves, self.latest, self.earlier = Ints(), Ints(), Ints([-1]), Ints()
        self.scratch.resize(space.words)
        state = <uint64_t*> self.scratch.data
        space.project(<const uint64_t*> <const char*> start, state)
        self.store.insert(state, self.store.hash_of(state))
        while source < self.store.size:
            space.count = 0
            space.expand(self.store.state(source))
            space.meter.tick((1 + space.count) * (2 + space.words // 8))
            for i in range(space.count):
                edge = edge_at(space, i)
                if not with_leaves and same(target_of(edge), self.store.state(source), space.words):
                    continue
                target = self.store.insert(target_of(edge), self.store.hash_of(target_of(edge)))
                if target == self.latest.size:
                    self.latest.push(-1)
                self.earlier.push(self.latest.data[target])
                self.latest.data[target] = self.sources.size
                self.sources.push(source)
                self.costs.push(edge.cost)
                if with_leaves:
                    self.leaves.push(edge.leaf)
            source += 1
        self.remaining = self.distances(space.goal)
        if not with_leaves:
            self.sources = self.latest = self.earlier = self.costs = None

    @property
    def size(self):
        return self.store.size

    cdef Longs distances(self, Goal goal):
        """Dijkstra's algorithm, backwards from the states that meet a goal."""
        cdef Longs distances = Longs()
        cdef Buckets queue = Buckets()
        cdef int32_t state, edge, source
        cdef int64_t key, through
        distances.fill(self.store.size, INFINITE_COST)
        for state in range(self.store.size):
            if goal.holds(self.store.state(state)):
                distances.data[state] = 0
                queue.push(0, 0, state)
        while queue.heap.size:
            key, state = queue.heap.top().key, queue.pop()
            self.space.meter.tick(1)
            edge = self.latest.data[state] if key == distances.data[state] else -1
            while edge >= 0:
                source, through = self.sources.data[edge], min(MAX_COST, key + self.costs.data[edge])
                if through < distances.data[source]:
                    distances.data[source] = through
                    queue.push(through, 0, source)
                edge = self.earlier.data[edge]
        return distances

    cdef int64_t estimate(self, const uint64_t* state) except -1:
        cdef int32_t number = self.locate(state)
        return self.remaining.data[number] if number >= 0 else 0
