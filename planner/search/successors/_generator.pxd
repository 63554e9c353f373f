from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.containers._vectors cimport Longs, Meter
from planner.search.translate._diagrams cimport Diagrams, Effect, Leaf, effects_of
from planner.search.translate._goal cimport Goal
from planner.search.containers._registry cimport copy
from planner.search.translate._variables cimport Bits, Layout, get, put

cdef struct Edge:  # Followed by the state that it leads to.
    int64_t cost
    int32_t label, leaf  # Of its last move. The leaf is 0 if it is not known.


cdef class SuccessorGenerator:
    cdef readonly Layout layout
    cdef readonly Goal goal
    cdef readonly Meter meter
    cdef Longs edges
    cdef int words
    cdef Py_ssize_t count

    cdef int expand(self, const uint64_t* state) except -1
    cdef list spell(self, const uint64_t* state, const uint64_t* successor)
    cdef void project(self, const uint64_t* whole, uint64_t* state) noexcept


cdef class DiagramSuccessors(SuccessorGenerator):
    cdef readonly Diagrams diagrams

    cdef int32_t recall(self, int32_t variable, const uint64_t* state) noexcept
    cdef int take(self, int32_t node, int32_t label, const uint64_t* state) except -1


cdef inline Edge* edge_at(SuccessorGenerator space, Py_ssize_t position) noexcept:
    return <Edge*> (space.edges.data + position * (2 + space.words))


cdef inline uint64_t* target_of(Edge* edge) noexcept:
    return <uint64_t*> (edge + 1)


cdef inline uint64_t* add_edge(SuccessorGenerator space, const uint64_t* state, Edge edge) except NULL:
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


cdef inline int follow(DiagramSuccessors moves, int32_t node, int32_t label, const uint64_t* state) except -1:
    """Takes each leaf of a diagram that a state may lead to."""
    cdef const int32_t* branch
    cdef const Bits* bits
    cdef int32_t code
    while node > 0:
        branch = moves.diagrams.branch(node)
        bits = moves.layout.bits + branch[0]
        code = get(bits, state) if bits.kept else moves.recall(branch[0], state)
        if code < 0:
            moves.meter.tick(1 + bits.size // 16)
            for code in range(bits.size):
                if code == 0 or branch[1 + code] != branch[code]:
                    follow(moves, branch[1 + code], label, state)
            return 0
        node = branch[1 + code]
    return moves.take(node, label, state) if node else 0
