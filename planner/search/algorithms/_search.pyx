"""What all searches share: the states met so far, the counts, and the way back from a goal."""

from libc.stdint cimport int32_t, int64_t

from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport (
    INFINITE_COST, as_bytes, copy_state, cost_t, state_id, word_t, words_of
)
from planner.containers._vectors cimport Ints
from planner.control._meter cimport Meter
from planner.search.heuristics._heuristic cimport Heuristic
from planner.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of
from planner.invariants._symmetries cimport Symmetries

from itertools import pairwise


cdef class Observer:
    """Is told of each expansion, and of each time that a state is reached first or more cheaply."""

    cdef int expanded(self, state_id id, const word_t* state) except -1 nogil:
        return 0

    cdef int reached(
        self, state_id id, const word_t* state, state_id parent, int32_t label, cost_t cost, cost_t estimate
    ) except -1 nogil:
        return 0


cdef class Search:
    """A search runs in turns. `advance(expansions, work)` returns when it is over or has used up either.

    Then `found` is the id of a goal state or -1, and `exhausted` says that no state is left. With no `start`, it holds
    no state yet. The `meter` is by default that of the `successors`.
    """

    def __init__(
        self,
        SuccessorGenerator successors,
        Heuristic heuristic,
        bytes start,
        int record_words,
        Observer observer=None,
        Symmetries symmetries=None,
        Meter meter=None,
    ):
        cdef int words = successors.words
        self.successors, self.heuristic, self.meter = successors, heuristic, meter or successors.meter
        self.start, self.observer, self.symmetries = start, observer, symmetries
        self.state_offset = 0 if symmetries is None else words + record_words
        self.registry = StateRegistry(words, record_words + (words if self.state_offset else 0), self.meter)
        self.parents = Ints()
        self.found = -1
        self.peak_frontier = 1
        if start is not None:
            self.register(words_of(start), -1)

    def advance(self, int64_t expansions, int64_t work):
        cdef int64_t began = self.meter.work
        try:
            with nogil:
                self.run(self.expanded + expansions, began + work)
        finally:
            self.work += self.meter.work - began

    def expand_by(self, SuccessorGenerator successors):
        """Between turns: goes on with another generator of the same edges."""
        self.successors, self.successor_work, self.successor_calls = successors, 0, 0

    def index_directly(self, int most_bits, int most_growth):
        """Between turns: lets a narrow state be its own place in the registry, once the table is nearly as large."""
        cdef int bits = self.successors.layout.width
        if self.registry.words == 1 and self.successors.layout.whole and 0 < bits <= most_bits:
            if self.registry.slots.size <= 1LL << bits <= most_growth * self.registry.slots.size:
                self.registry.index_directly(bits)

    cdef int run(self, int64_t expansions, int64_t work) except -1 nogil:
        """Goes on until `expanded` or the meter comes to these."""
        return 0

    cdef state_id register(self, const word_t* state, state_id parent) except -1 nogil:
        cdef const word_t* key = state
        if self.symmetries is not None:
            key = self.symmetries.canonical(state)
        cdef state_id id = self.registry.insert(key)
        if id == self.parents.size:
            self.parents.push(parent)
            copy_state(self.state_of(id), state, self.registry.words)
        return id

    cdef int expand(self, state_id id) except -1 nogil:
        """Adds a state's edges to those that `successors` holds."""
        cdef Py_ssize_t before = self.successors.count
        cdef int64_t began = self.meter.work
        self.successors.expand(self.state_of(id))
        self.successor_work += self.meter.work - began
        self.successor_calls += 1
        self.expanded += 1
        self.generated += self.successors.count - before
        if self.observer is not None:
            self.observer.expanded(id, self.state_of(id))
        return self.meter.tick(work_of_edges(self.successors.count - before, self.registry.words))

    @property
    def size(self):
        """The states met so far."""
        return self.registry.size

    def state(self, state_id id):
        if not 0 <= id < self.registry.size:
            raise IndexError(id)
        return as_bytes(self.state_of(id), self.registry.words)

    def plan(self, state_id id):
        """The labels of the moves from the start to a state, or to one that is symmetric to it.

        Only single moves are sure to be symmetric, and macro moves are not. So each edge is retraced from the state
        that was expanded, and its moves are then carried over, one at a time, to the state that the plan is in.
        """
        cdef SuccessorGenerator moves = self.successors.single_moves()
        cdef list labels = []
        cdef bytes state = self.start
        cdef Py_ssize_t position
        for expanded, target in pairwise(self.states_to(id)):
            position = self.cheapest_edge(self.successors, expanded, target)
            walk = self.successors.labels(words_of(expanded), position)
            if self.symmetries is None:
                labels += walk
                continue
            for label in walk:
                expanded = moves.after(expanded, label)
                position = self.cheapest_edge(moves, state, expanded)
                labels.append(edge_at(moves, position).label)
                state = as_bytes(target_of(edge_at(moves, position)), moves.words)
        return labels

    cdef list states_to(self, state_id id):
        """The states from the start to this one."""
        cdef list states = [self.state(id)]
        while self.parents.data[id] >= 0:
            id = self.parents.data[id]
            states.append(self.state(id))
        return states[::-1]

    cdef Py_ssize_t cheapest_edge(self, SuccessorGenerator moves, bytes state, bytes target) except -1:
        """Expands a state, and finds its cheapest edge to the target or to a state that is symmetric to it."""
        cdef Py_ssize_t position, best = -1
        cdef cost_t least = INFINITE_COST
        cdef bytes wanted = self.canonical(words_of(target))
        cdef Edge* edge
        moves.count = 0
        moves.expand(words_of(state))
        for position in range(moves.count):
            edge = edge_at(moves, position)
            if edge.cost < least and self.canonical(target_of(edge)) == wanted:
                best, least = position, edge.cost
        if best < 0:
            raise RuntimeError("a step of the plan could not be retraced")
        return best

    cdef bytes canonical(self, const word_t* state):
        return as_bytes(state if self.symmetries is None else self.symmetries.canonical(state), self.registry.words)
