cimport cython
from libc.stdint cimport int32_t

from planner.containers._types cimport cost_t, state_id, word_t
from planner.containers._vectors cimport Ints, Vector
from planner.grounding._diagrams cimport Diagrams

cdef struct GuardedMove:
    word_t mask, value  # The guard: what one word of the state must have.
    int32_t word
    int32_t node  # The rest of its diagram.
    int32_t number  # In the graph's `other_moves`, or the label of a single move.
    state_id target  # The pose that a step leads to.
    cost_t cost  # Of a step.


@cython.final
cdef class GuardedMoves(Vector):
    cdef GuardedMove* data
    cdef Ints firsts  # For each pose, where its steps begin and where its other moves do. One more marks the end.


cdef int32_t only_way(Diagrams diagrams, int32_t node, int32_t size) noexcept


cdef inline bint guard_holds(const GuardedMove* move, const word_t* state) noexcept nogil:
    return state[move.word] & move.mask == move.value
