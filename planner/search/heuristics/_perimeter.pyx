"""Perimeter search: exact distances near the goal, from Dijkstra's algorithm run backwards."""

cimport cython
from libc.stdint cimport int64_t

from planner.containers._queues cimport BucketQueue
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport (
    INFINITE_COST, MAX_COST, add_costs, copy_state, cost_t, state_id, word_t, words_of
)
from planner.containers._vectors cimport Words
from planner.control._meter cimport Meter
from planner.invariants._symmetries cimport Symmetries
from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.heuristics._stored_distances cimport Projector
from planner.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of

from planner.search.heuristics._stored_distances import StoredDistances

cdef enum:
    BATCH = 16  # States that are expanded together, so that the cache misses of their edges overlap.


@cython.final
cdef class BackwardSearch:
    """Goes from the `goals` along the edges of `predecessors`, none of which costs less than `least_cost`.

    `projector` maps a task's states to those of the search. `is_dead` tells which states no plan passes through.
    """

    cdef SuccessorGenerator predecessors
    cdef Projector projector
    cdef cost_t least_cost
    cdef Symmetries symmetries
    cdef Heuristic is_dead
    cdef Meter meter
    cdef StateRegistry states  # The record is the least cost so far.
    cdef BucketQueue queue
    cdef Words hashes  # By edge in hand.

    def __init__(
        self,
        SuccessorGenerator predecessors,
        Projector projector,
        goals,
        cost_t least_cost,
        Symmetries symmetries=None,
        Heuristic is_dead=None,
    ):
        cdef const word_t* goal
        self.predecessors, self.projector, self.meter = predecessors, projector, predecessors.meter
        self.least_cost, self.symmetries, self.is_dead = least_cost, symmetries, is_dead
        self.states, self.queue, self.hashes = StateRegistry(predecessors.words, 1, self.meter), BucketQueue(), Words()
        for state in goals:
            goal = words_of(state) if symmetries is None else symmetries.canonical(words_of(state))
            if self.states.find(goal) < 0:
                self.queue.push(0, 0, self.states.insert(goal))

    @property
    def size(self):
        return self.states.size

    @property
    def radius(self):
        """Every state that is nearer to the goal has been expanded. None if all have been."""
        return None if self.queue.is_empty() else self.queue.least_key()

    def heuristic(self):
        """A state not known to be nearer needs an edge to one that waits. So it is that much beyond the radius."""
        beyond = INFINITE_COST if self.queue.is_empty() else min(MAX_COST, self.radius + self.least_cost)
        symmetries = self.symmetries and self.symmetries.fork(self.meter)
        return StoredDistances(self.projector, self.states, beyond, beyond, symmetries, self.meter)

    def advance(self, int64_t work):
        """Goes on for some work, or until the radius grows."""
        cdef cost_t radius = self.queue.least_key()
        cdef state_id id
        cdef int taken
        work += self.meter.work
        with nogil:
            while self.meter.work < work and self.is_at(radius):
                self.predecessors.count = taken = 0
                while taken < BATCH and self.is_at(radius):
                    id = self.queue.pop()
                    taken += 1
                    if self.states.record(id)[0] == radius:
                        self.predecessors.expand(self.states.state(id))
                self.hash_edges()
                self.follow_edges(radius)

    cdef inline bint is_at(self, cost_t radius) noexcept nogil:
        return not self.queue.is_empty() and self.queue.least_key() == radius

    cdef int hash_edges(self) except -1 nogil:
        cdef Py_ssize_t position
        cdef word_t* state
        self.hashes.resize(self.predecessors.count)
        for position in range(self.predecessors.count):
            state = target_of(edge_at(self.predecessors, position))
            if self.symmetries is not None:
                copy_state(state, self.symmetries.canonical(state), self.states.words)
            self.hashes.data[position] = self.states.hash_of(state)
            self.states.prefetch_slot(self.hashes.data[position])
        for position in range(self.predecessors.count):
            self.states.prefetch_state(self.hashes.data[position])
        return self.meter.tick(3 * self.predecessors.count)

    cdef int follow_edges(self, cost_t radius) except -1 nogil:
        cdef Py_ssize_t position
        cdef Edge* edge
        cdef state_id id
        cdef cost_t cost
        for position in range(self.predecessors.count):
            edge = edge_at(self.predecessors, position)
            cost = add_costs(radius, edge.cost)
            id = self.states.find_hashed(target_of(edge), self.hashes.data[position])
            if id < 0:
                if self.is_dead is not None and self.is_dead.estimate(target_of(edge)) >= INFINITE_COST:
                    continue
                id = self.states.insert_hashed(target_of(edge), self.hashes.data[position])
            elif cost >= self.states.record(id)[0]:
                continue
            self.states.record(id)[0] = cost
            self.queue.push(cost, 0, id)
        return 0
