from libc.stdint cimport int32_t, int64_t, uint64_t

from .buffers cimport Longs, Meter
from .diagrams cimport Diagrams, Effect, Leaf, effects_of
from .goal cimport Goal
from .store cimport copy
from .variables cimport Bits, Layout, put

cdef struct Edge:  # Followed by the state that it leads to.
    int64_t cost
    int32_t label, leaf  # Of its last move. The leaf is 0 if it is not known.


cdef class Space:
    cdef readonly Layout layout
    cdef readonly Goal goal
    cdef readonly Meter meter
    cdef Longs edges
    cdef int words
    cdef Py_ssize_t count

    cdef int expand(self, const uint64_t* state) except -1
    cdef list spell(self, const uint64_t* state, const uint64_t* successor)


cdef class Moves(Space):
    cdef readonly Diagrams diagrams


cdef inline Edge* edge_at(Space space, Py_ssize_t position) noexcept:
    return <Edge*> (space.edges.data + position * (2 + space.words))


cdef inline uint64_t* target_of(Edge* edge) noexcept:
    return <uint64_t*> (edge + 1)


cdef inline uint64_t* add_edge(Space space, const uint64_t* state, Edge edge) except NULL:
    """Adds an edge to a copy of the state, and returns the copy for the caller to change."""
    space.edges.resize((space.count + 1) * (2 + space.words))
    cdef Edge* added = edge_at(space, space.count)
    space.count += 1
    added[0] = edge
    copy(target_of(added), state, space.words)
    return target_of(added)


cdef inline void apply(const Leaf* leaf, const Bits* bits, uint64_t* state) noexcept:
    cdef const Effect* effects = effects_of(leaf)
    cdef int32_t i
    state[0] += <int64_t> leaf.jump  # The agent's cell lies in the lowest bits.
    for i in range(leaf.count):
        put(bits + effects[i].variable, state, effects[i].code)
