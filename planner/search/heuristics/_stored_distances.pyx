"""Heuristics that look a state's abstraction up in a registry: projections and perimeters."""

cimport cython

from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport cost_t, state_id, word_t
from planner.containers._vectors cimport Longs, Words, filled_longs
from planner.control._meter cimport Meter
from planner.invariants._symmetries cimport Symmetries
from planner.machine._variables cimport Layout
from planner.search.heuristics._heuristic cimport Heuristic


cdef class Projector:
    """Maps states to abstract states. This one keeps the variables that a layout does."""

    def __init__(self, Layout layout, int work=1):
        self.layout, self.words, self.work = layout, layout.words, work

    cdef bint project(self, const word_t* state, word_t* abstract) noexcept nogil:
        """False if the state has no abstract one."""
        self.layout.project(state, abstract)
        return True


@cython.final
cdef class StoredDistances(Heuristic):
    """Each record of `states` is a distance, which counts up to `most`. An abstract state not there gets `missing`."""

    cdef Projector projector
    cdef StateRegistry states
    cdef cost_t missing, most
    cdef Symmetries symmetries  # Of the abstract states, or None.
    cdef Meter meter
    cdef Words abstract

    def __init__(
        self, Projector projector, StateRegistry states, cost_t missing, cost_t most, Symmetries symmetries, Meter meter
    ):
        self.projector, self.states, self.missing, self.most = projector, states, missing, most
        self.symmetries, self.meter, self.abstract = symmetries, meter, Words(projector.words)

    def fork(self, meter):
        symmetries = self.symmetries and self.symmetries.fork(meter)
        return StoredDistances(self.projector, self.states, self.missing, self.most, symmetries, meter)

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef const word_t* key = self.abstract.data
        self.meter.tick(self.projector.work)
        if not self.projector.project(state, self.abstract.data):
            return 0
        if self.symmetries is not None:
            key = self.symmetries.canonical(key)
        cdef state_id id = self.states.find(key)
        return self.missing if id < 0 else min(self.most, self.states.record(id)[0])


@cython.final
cdef class IndexedDistances(Heuristic):
    """Distances by a few neighbouring bits of one word of the state."""

    cdef Longs distances
    cdef int word, shift
    cdef word_t mask

    def __init__(self, Layout layout, StateRegistry states, int shift):
        """The `layout` keeps one word, and no bit of it below `shift`. An abstract state not in `states` gets 0."""
        cdef state_id id
        self.word, self.mask, self.shift = layout.sources.data[0], layout.masks.data[0], shift
        self.distances = filled_longs((self.mask >> shift) + 1, 0)
        for id in range(states.size):
            self.distances.data[states.state(id)[0] >> shift] = states.record(id)[0]

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        return self.distances.data[(state[self.word] & self.mask) >> self.shift]
