"""Iterative deepening, on the number of moves or, as IDA*, on cost plus a bound."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.containers._vectors cimport INFINITE_COST, Longs, add_costs
from planner.search.algorithms._search cimport Search
from planner.search.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of

cdef enum:
    COST, BOUND, ROUND  # A state's notes: its least cost, its bound, and the round that last entered it.


@cython.final
cdef class IterativeDeepening(Search):
    """Depth-first rounds with a rising limit. Without a bound, every move counts as 1.

    Paths on a grid meet again and again, so a table remembers each state's least cost: without it a round
    takes exponential time, and a map with no plan is never given up on.
    """

    cdef Longs stack  # Pairs of a state's number and the cost at which it was pushed.
    cdef int64_t limit, round

    def __init__(self, SuccessorGenerator space, Heuristic bound, bytes start):
        super().__init__(space, bound, start, 3)
        self.stack = Longs()
        if bound is not None:
            self.store.notes(0)[BOUND] = bound.estimate(self.store.state(0))

    def advance(self, int64_t expansions, int64_t work):
        cdef int32_t number
        cdef int64_t cost
        expansions += self.expanded
        work += self.meter.work
        while self.found < 0 and not self.exhausted and self.meter.work < work:
            if self.stack.size == 0:
                self.begin_round()
                continue
            number, cost = self.stack.data[self.stack.size - 2], self.stack.data[self.stack.size - 1]
            if cost > self.store.notes(number)[COST]:
                self.stack.resize(self.stack.size - 2)
            elif self.space.goal.holds(self.store.state(number)):
                self.found = number
            elif self.expanded >= expansions:
                return
            else:
                self.stack.resize(self.stack.size - 2)
                self.descend(number, cost)

    cdef int begin_round(self) except -1:
        """The next limit is the least total of a state that the last round met but did not enter."""
        cdef int64_t least = INFINITE_COST
        cdef const int64_t* notes
        cdef int32_t number
        self.meter.tick(self.store.size // 8)
        for number in range(self.store.size):
            notes = self.store.notes(number)
            if notes[ROUND] != self.round or self.round == 0:
                least = min(least, notes[COST] + notes[BOUND])
        self.exhausted = least >= INFINITE_COST
        if not self.exhausted:
            self.limit = max(self.limit, least)
            self.round += 1
            self.push(0, 0)
        return 0

    cdef int descend(self, int32_t parent, int64_t so_far) except -1:
        cdef const uint64_t* successor
        cdef int64_t* notes
        cdef int64_t cost
        cdef int32_t number, fresh
        cdef Edge* edge
        cdef Py_ssize_t i
        self.space.count = 0
        self.expand(parent)
        for i in reversed(range(self.space.count)):
            edge = edge_at(self.space, i)
            successor, fresh = target_of(edge), self.store.size
            cost = so_far + 1 if self.bound is None else add_costs(so_far, edge.cost)
            number = self.record(successor, self.store.hash_of(successor), parent)
            notes = self.store.notes(number)
            if number == fresh and self.bound is not None:
                notes[BOUND] = self.bound.estimate(successor)
            if number == fresh or cost < notes[COST]:
                notes[COST], notes[ROUND], self.parents.data[number] = cost, 0, parent
            if cost == notes[COST] and notes[ROUND] != self.round and cost + notes[BOUND] <= self.limit:
                self.push(number, cost)
        return 0

    cdef int push(self, int32_t number, int64_t cost) except -1:
        self.store.notes(number)[ROUND] = self.round
        self.stack.push(number)
        return self.stack.push(cost)

    def lower_bound(self):
        return self.limit
