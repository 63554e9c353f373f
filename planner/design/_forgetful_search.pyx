"""Uniform-cost search as a student writes it, but with variables left out of its visited set."""

cimport cython
from libc.stdint cimport int64_t

from planner.containers._queues cimport Heap, HeapEntry
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport add_costs, copy_state, cost_t, state_id, word_t, words_of
from planner.containers._vectors cimport Ints, Words
from planner.control._meter cimport Meter
from planner.machine._variables cimport Layout
from planner.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of


@cython.final
cdef class ForgetfulSearch:
    """Of the states that agree on the `remembered` variables, only the cheapest is kept, and the first of equals.

    Ties go first in, first out, and a state's moves are tried by their `ranks`. With equal costs, that is
    breadth-first search. A record in `visited` is the cost, and then the whole state.
    """

    cdef SuccessorGenerator successors
    cdef Layout remembered
    cdef Meter meter
    cdef StateRegistry visited
    cdef Heap frontier, moves
    cdef Ints ranks  # By label.
    cdef Words key
    cdef int arrivals
    cdef readonly int64_t expanded
    cdef readonly cost_t cost  # Of the plan that was found, or -1.
    cdef readonly bint is_over

    def __init__(self, SuccessorGenerator successors, bytes start, Layout remembered, ranks):
        self.successors, self.remembered, self.meter = successors, remembered, successors.meter
        self.visited = StateRegistry(remembered.words, 1 + successors.words, self.meter)
        self.frontier, self.moves, self.ranks, self.key = Heap(), Heap(), Ints(ranks), Words(remembered.words)
        self.cost = -1
        self.reach(words_of(start), 0)

    def run(self, int64_t most_expanded):
        cdef HeapEntry entry
        cdef const word_t* state
        with nogil:
            while self.frontier.size and self.expanded < most_expanded:
                entry = self.frontier.pop()
                if entry.key != self.visited.record(entry.item)[0]:
                    continue
                state = <word_t*> self.visited.record(entry.item) + 1
                if self.successors.goal.holds(state):
                    self.cost = entry.key
                    break
                self.expand(state, entry.key)
        self.is_over = self.cost >= 0 or self.frontier.size == 0

    def share_missed(self, ForgetfulSearch sound):
        """Of the states before the goal of a search that forgets nothing, those that this one met late or never."""
        cdef state_id id, twin, missed = 0
        for id in range(sound.visited.size):
            if sound.visited.record(id)[0] < sound.cost:
                self.remembered.project(<word_t*> sound.visited.record(id) + 1, self.key.data)
                twin = self.visited.find(self.key.data)
                if twin < 0 or self.visited.record(twin)[0] > sound.visited.record(id)[0]:
                    missed += 1
        return missed / <double> sound.visited.size

    cdef int expand(self, const word_t* state, cost_t cost) except -1 nogil:
        cdef Py_ssize_t position
        cdef Edge* edge
        self.successors.count = 0
        self.successors.expand(state)
        self.expanded += 1
        for position in range(self.successors.count):
            self.moves.push(self.ranks.data[edge_at(self.successors, position).label], 0, position)
        while self.moves.size:
            edge = edge_at(self.successors, self.moves.pop().item)
            self.reach(target_of(edge), add_costs(cost, edge.cost))
        return self.meter.tick(4 * (1 + self.successors.count))

    cdef int reach(self, const word_t* state, cost_t cost) except -1 nogil:
        cdef state_id new = self.visited.size
        self.remembered.project(state, self.key.data)
        cdef state_id id = self.visited.insert(self.key.data)
        if id == new or cost < self.visited.record(id)[0]:
            self.visited.record(id)[0] = cost
            copy_state(<word_t*> self.visited.record(id) + 1, state, self.successors.words)
            self.arrivals += 1
            self.frontier.push(cost, self.arrivals, id)
        return 0
