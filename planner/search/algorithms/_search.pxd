from libc.stdint cimport int32_t, int64_t

from planner.control._meter cimport Meter
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport cost_t, state_id, word_t
from planner.containers._vectors cimport Ints, Longs
from planner.search.heuristics._heuristic cimport Heuristic
from planner.successors._generator cimport SuccessorGenerator
from planner.invariants._symmetries cimport Symmetries


cdef class Observer:
    cdef int expanded(self, state_id id, const word_t* state) except -1 nogil
    cdef int reached(
        self, state_id id, const word_t* state, state_id parent, int32_t label, cost_t cost, cost_t estimate
    ) except -1 nogil


cdef class Search:
    cdef readonly SuccessorGenerator successors
    cdef readonly Heuristic heuristic
    cdef public Meter meter
    cdef StateRegistry registry
    cdef Ints parents
    cdef Symmetries symmetries
    cdef int state_offset  # With symmetries, a canonical form is registered, and the state follows its record.
    cdef bytes start
    cdef Observer observer
    cdef readonly int64_t expanded, generated
    cdef readonly int64_t peak_frontier
    cdef readonly int64_t work  # Of all its turns.
    cdef int64_t successor_work, successor_calls  # What the present generator has taken of that, in so many calls.
    cdef readonly bint is_distributed
    cdef readonly state_id found
    cdef readonly bint exhausted

    cdef int run(self, int64_t expansions, int64_t work) except -1 nogil
    cdef state_id register(self, const word_t* state, state_id parent) except -1 nogil
    cdef int expand(self, state_id id) except -1 nogil
    cdef list states_to(self, state_id id)
    cdef Py_ssize_t cheapest_edge(self, SuccessorGenerator moves, bytes state, bytes target) except -1
    cdef bytes canonical(self, const word_t* state)

    cdef inline word_t* state_of(self, state_id id) noexcept nogil:
        return self.registry.state(id) + self.state_offset


cdef inline int64_t work_of_edges(Py_ssize_t count, int words) noexcept nogil:
    """Of one state. Looking each target up mostly misses the cache."""
    return (1 + count) * (3 + words // 2)
