"""What all searches share: the states met so far, the counts, and the way back from a goal."""

from libc.stdint cimport int32_t, uint64_t

from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.containers._vectors cimport Ints
from planner.search.successors._generator cimport SuccessorGenerator
from planner.search.containers._registry cimport StateRegistry
from planner.search.translate._variables cimport get


cdef class Search:
    """A search runs in turns. `advance(expansions, work)` returns when it is over or has used up either.

    Then `found` is the number of a goal state or -1, and `exhausted` says that no state is left. If `trail`
    is set, it gains the agent's cell at each expansion.
    """

    def __init__(self, SuccessorGenerator space, Heuristic bound, bytes start, int notes):
        cdef const uint64_t* state = <const uint64_t*> <const char*> start
        self.space, self.bound, self.meter = space, bound, space.meter
        self.store = StateRegistry(space.words, notes, self.meter)
        self.parents = Ints()
        self.found = -1
        self.record(state, self.store.hash_of(state), -1)

    cdef int32_t record(self, const uint64_t* state, uint64_t hashed, int32_t parent) except -1:
        cdef int32_t number = self.store.insert(state, hashed)
        if number == self.parents.size:
            self.parents.push(parent)
        return number

    cdef int expand(self, int32_t number) except -1:
        """Adds a state's edges to those that the space holds."""
        cdef Py_ssize_t before = self.space.count
        self.space.expand(self.store.state(number))
        self.expanded += 1
        self.generated += self.space.count - before
        if self.trail is not None:
            self.trail.push(get(self.space.layout.bits, self.store.state(number)))
        return self.meter.tick((1 + self.space.count - before) * (1 + self.store.words // 8))

    def state(self, int32_t number):
        if not 0 <= number < self.store.size:
            raise IndexError(number)
        return (<char*> self.store.state(number))[:8 * self.store.words]

    def plan(self, int32_t number):
        """The labels of the moves from the start to a state."""
        cdef list labels = []
        if not 0 <= number < self.store.size:
            raise IndexError(number)
        while self.parents.data[number] >= 0:
            parent = self.parents.data[number]
            labels += reversed(self.space.spell(self.store.state(parent), self.store.state(number)))
            number = parent
        labels.reverse()
        return labels
