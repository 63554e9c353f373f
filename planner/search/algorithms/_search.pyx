"""What all searches share: the states met so far, the counts, and the way back from a goal."""

from libc.stdint cimport int32_t, int64_t

from planner.search.containers._registry cimport StateRegistry
from planner.search.containers._types cimport (
    INFINITE_COST, as_bytes, copy_state, cost_t, same_state, state_id, word_t, words_of
)
from planner.search.containers._vectors cimport Ints
from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of
from planner.search.translate._symmetries cimport Symmetries

cdef enum:
    WORK_PER_EDGE = 3  # Looking a state up mostly misses the cache.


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

    Then `found` is the id of a goal state or -1, and `exhausted` says that no state is left.
    """

    def __init__(
        self,
        SuccessorGenerator successors,
        Heuristic heuristic,
        bytes start,
        int record_words,
        Observer observer=None,
        Symmetries symmetries=None,
    ):
        cdef int words = successors.words
        self.successors, self.heuristic, self.meter = successors, heuristic, successors.meter
        self.start, self.observer, self.symmetries = start, observer, symmetries
        self.state_offset = 0 if symmetries is None else words + record_words
        self.registry = StateRegistry(words, record_words + (words if self.state_offset else 0), self.meter)
        self.parents = Ints()
        self.found = -1
        self.peak_frontier = 1
        self.register(words_of(start), -1)

    def advance(self, int64_t expansions, int64_t work):
        with nogil:
            self.run(self.expanded + expansions, self.meter.work + work)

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
        self.successors.expand(self.state_of(id))
        self.expanded += 1
        self.generated += self.successors.count - before
        if self.observer is not None:
            self.observer.expanded(id, self.state_of(id))
        return self.meter.tick((1 + self.successors.count - before) * (WORK_PER_EDGE + self.registry.words // 2))

    @property
    def size(self):
        """The states met so far."""
        return self.registry.size

    def state(self, state_id id):
        if not 0 <= id < self.registry.size:
            raise IndexError(id)
        return as_bytes(self.state_of(id), self.registry.words)

    def plan(self, state_id id):
        """The labels of the moves from the start to a state, or to one that is symmetric to it."""
        cdef list path = [], labels = []
        cdef bytes state = self.start, following
        cdef Py_ssize_t position
        if not 0 <= id < self.registry.size:
            raise IndexError(id)
        while self.parents.data[id] >= 0:
            path.append(id)
            id = self.parents.data[id]
        for id in reversed(path):
            self.successors.count = 0
            self.successors.expand(words_of(state))
            position = self.edge_to(id)
            following = as_bytes(target_of(edge_at(self.successors, position)), self.registry.words)
            labels += self.successors.labels(words_of(state), position)
            state = following
        return labels

    cdef Py_ssize_t edge_to(self, state_id id) except -1:
        """The cheapest of the edges in hand that leads to a state. Any goal state will do for another."""
        cdef Py_ssize_t position, best = -1
        cdef cost_t least = INFINITE_COST
        cdef const word_t* key
        cdef Edge* edge
        for position in range(self.successors.count):
            edge = edge_at(self.successors, position)
            key = target_of(edge)
            if self.symmetries is not None:
                key = self.symmetries.canonical(key)
            if edge.cost < least and (
                same_state(key, self.registry.state(id), self.registry.words)
                or (id == self.found and self.successors.goal.holds(target_of(edge)))
            ):
                best, least = position, edge.cost
        if best < 0:
            raise RuntimeError("a step of the plan could not be retraced")
        return best
