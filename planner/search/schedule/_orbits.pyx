"""Measures how many states some symmetries would save."""

from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport copy_state, state_id, word_t, words_of
from planner.invariants._symmetries cimport Symmetries
from planner.successors._generator cimport SuccessorGenerator, edge_at, target_of


def share_of_orbits(
    SuccessorGenerator successors, bytes start, Symmetries before, Symmetries after, state_id states
):
    """Of the first states that breadth-first search tells apart with some symmetries, the share left with more."""
    cdef int words = successors.words
    cdef StateRegistry met = StateRegistry(words, words, successors.meter)  # The record is a state of the orbit.
    cdef StateRegistry left = StateRegistry(words, 0, successors.meter)
    cdef state_id id = 0
    cdef Py_ssize_t position
    _meet(met, left, before, after, words_of(start))
    with nogil:
        while id < met.size < states:
            successors.count = 0
            successors.expand(<word_t*> met.record(id))
            for position in range(successors.count):
                _meet(met, left, before, after, target_of(edge_at(successors, position)))
            successors.meter.tick(1 + 3 * successors.count)
            id += 1
    return left.size / <double> met.size


cdef int _meet(
    StateRegistry met, StateRegistry left, Symmetries before, Symmetries after, const word_t* state
) except -1 nogil:
    cdef state_id new = met.size
    if met.insert(before.canonical(state)) == new:
        copy_state(<word_t*> met.record(new), state, met.words)
        left.insert(after.canonical(state))
    return 0
