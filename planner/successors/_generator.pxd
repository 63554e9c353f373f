from libc.stdint cimport int32_t

from planner.control._meter cimport Meter
from planner.containers._types cimport copy_state, cost_t, word_t
from planner.containers._vectors cimport Words
from planner.grounding._goal_test cimport GoalTest
from planner.machine._variables cimport Layout

cdef struct Edge:  # Followed by the state that it leads to.
    cost_t cost
    int32_t label  # Of its last move.
    int32_t leaf  # The diagram's node for that move, or 0.


cdef class SuccessorGenerator:
    cdef readonly Layout layout
    cdef readonly GoalTest goal
    cdef readonly Meter meter
    cdef Words edges
    cdef int words  # Of a state.
    cdef Py_ssize_t count  # Of edges.

    cdef int expand(self, const word_t* state) except -1 nogil
    cdef list labels(self, const word_t* state, Py_ssize_t position)


cdef inline Edge* edge_at(SuccessorGenerator generator, Py_ssize_t position) noexcept nogil:
    return <Edge*> (generator.edges.data + position * (2 + generator.words))


cdef inline word_t* target_of(Edge* edge) noexcept nogil:
    return <word_t*> (edge + 1)


cdef inline word_t* add_edge(SuccessorGenerator generator, const word_t* state, Edge edge) except NULL nogil:
    """Adds an edge to a copy of the state, and returns the copy for the caller to change."""
    generator.edges.resize((generator.count + 1) * (2 + generator.words))
    cdef Edge* added = edge_at(generator, generator.count)
    generator.count += 1
    added[0] = edge
    copy_state(target_of(added), state, generator.words)
    return target_of(added)
