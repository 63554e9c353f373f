"""Iterative deepening, on the number of moves or, as IDA*, on cost plus an estimate."""

cimport cython
from libc.stdint cimport int64_t

from planner.search.algorithms._search cimport Observer, Search
from planner.containers._types cimport INFINITE_COST, add_costs, cost_t, state_id
from planner.containers._vectors cimport Longs
from planner.search.heuristics._heuristic cimport Heuristic
from planner.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of

cdef struct Node:  # A state's record in the registry.
    cost_t cost, estimate
    int64_t round  # The last one that entered it.


@cython.final
cdef class IterativeDeepening(Search):
    """Depth-first rounds with a rising limit. Without a heuristic, every move counts as 1.

    Paths on a grid meet again and again, so a transposition table remembers each state's least cost: without
    it a round takes exponential time, and a map with no plan is never given up on.
    """

    cdef Longs stack  # Pairs of a state's id and the cost at which it was pushed.
    cdef cost_t limit
    cdef int64_t round

    def __init__(self, SuccessorGenerator successors, Heuristic heuristic, bytes start, Observer observer=None):
        super().__init__(successors, heuristic, start, sizeof(Node) // 8, observer)
        self.stack = Longs()
        if heuristic is not None:
            self.record(0).estimate = heuristic.estimate(self.state_of(0))

    cdef inline Node* record(self, state_id id) noexcept nogil:
        return <Node*> self.registry.record(id)

    cdef int run(self, int64_t expansions, int64_t work) except -1 nogil:
        cdef state_id id
        cdef cost_t cost
        while self.found < 0 and not self.exhausted and self.meter.work < work:
            if self.stack.size == 0:
                self.begin_round()
                continue
            id, cost = self.stack.data[self.stack.size - 2], self.stack.data[self.stack.size - 1]
            if cost > self.record(id).cost:
                self.stack.resize(self.stack.size - 2)
            elif self.successors.goal.holds(self.state_of(id)):
                self.found = id
            elif self.expanded >= expansions:
                return 0
            else:
                self.stack.resize(self.stack.size - 2)
                self.descend(id, cost)
        return 0

    cdef int begin_round(self) except -1 nogil:
        """The next limit is the least total of a state that the last round met but did not enter."""
        cdef cost_t least = INFINITE_COST
        cdef state_id id
        self.meter.tick(self.registry.size // 8)
        for id in range(self.registry.size):
            if self.record(id).round != self.round or self.round == 0:
                least = min(least, self.record(id).cost + self.record(id).estimate)
        self.exhausted = least >= INFINITE_COST
        if not self.exhausted:
            self.limit = max(self.limit, least)
            self.round += 1
            self.push(0, -1, -1)
        return 0

    cdef int descend(self, state_id parent, cost_t so_far) except -1 nogil:
        cdef Node* node
        cdef cost_t cost
        cdef state_id id, new
        cdef Edge* edge
        cdef Py_ssize_t position
        self.successors.count = 0
        self.expand(parent)
        for position in range(self.successors.count - 1, -1, -1):
            edge, new = edge_at(self.successors, position), self.registry.size
            cost = so_far + 1 if self.heuristic is None else add_costs(so_far, edge.cost)
            id = self.register(target_of(edge), parent)
            node = self.record(id)
            if id == new and self.heuristic is not None:
                node.estimate = self.heuristic.estimate(target_of(edge))
            if id == new or cost < node.cost:
                node.cost, node.round, self.parents.data[id] = cost, 0, parent
            if cost == node.cost and node.round != self.round and cost + node.estimate <= self.limit:
                self.push(id, parent, edge.label)
        return 0

    cdef int push(self, state_id id, state_id parent, int label) except -1 nogil:
        cdef Node* node = self.record(id)
        node.round = self.round
        self.stack.push(id)
        self.stack.push(node.cost)
        self.peak_frontier = max(self.peak_frontier, self.stack.size // 2)
        if self.observer is not None:
            self.observer.reached(id, self.state_of(id), parent, label, node.cost, node.estimate)
        return 0

    def node(self, state_id id):
        """A state's cost and estimate, and whether a round has entered it."""
        if not 0 <= id < self.registry.size:
            raise IndexError(id)
        return self.record(id).cost, self.record(id).estimate, self.record(id).round > 0

    def lower_bound(self):
        return self.limit
