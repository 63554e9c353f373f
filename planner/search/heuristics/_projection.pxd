cimport cython
from libc.stdint cimport int32_t, uint64_t

from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.containers._vectors cimport Ints, Longs
from planner.search.translate._goal cimport Goal
from planner.search.successors._generator cimport SuccessorGenerator
from planner.search.containers._registry cimport StateRegistry


@cython.final
cdef class Projection(Heuristic):
    cdef SuccessorGenerator space
    cdef StateRegistry store
    cdef Longs scratch, costs, remaining
    cdef Ints sources, leaves  # By edge, like `costs`.
    cdef Ints latest, earlier  # The edges into each state, as a linked list.

    cdef Longs distances(self, Goal goal)

    cdef inline int32_t locate(self, const uint64_t* state) noexcept:
        """The number of a whole state's projection, or -1."""
        self.space.project(state, <uint64_t*> self.scratch.data)
        return self.store.find(<uint64_t*> self.scratch.data)
