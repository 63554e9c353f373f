cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport cost_t, state_id, word_t
from planner.containers._vectors cimport Ints, Vector, Words
from planner.machine._variables cimport Bits

cdef enum:
    MOST_RESOURCES = 3

cdef struct Member:  # Of a Pareto front.
    cost_t cost
    int32_t[MOST_RESOURCES] levels  # Signed so that more is better.
    state_id state
    int32_t next  # 0 ends the list.


@cython.final
cdef class ParetoFronts(Vector):
    cdef Member* data
    cdef Bits[MOST_RESOURCES] bits
    cdef int32_t[MOST_RESOURCES] signs
    cdef StateRegistry fronts  # By a state without its resources. The record is its first member.
    cdef object arguments  # Of the constructor, but for the meter.
    cdef Words key
    cdef Ints evicted  # The states that the last one to be admitted dominates.
    cdef int32_t newest, spare  # Members: the last one admitted, and the first of the free list.
    cdef int64_t admitted, trial, states_per_pruned
    cdef readonly int64_t pruned

    cdef const word_t* without_resources(self, const word_t* state) noexcept nogil
    cdef int admit(self, const word_t* state, cost_t cost) except -1 nogil

    cdef inline bint pays(self) noexcept nogil:
        return self.admitted < self.trial or self.pruned * self.states_per_pruned >= self.admitted
