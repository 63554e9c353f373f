cimport cython

from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport state_id, word_t
from planner.containers._vectors cimport Ints, Longs
from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.successors._generator cimport SuccessorGenerator
from planner.grounding._goal_test cimport GoalTest


@cython.final
cdef class Projection(Heuristic):
    cdef SuccessorGenerator successors
    cdef StateRegistry states
    cdef Longs scratch
    cdef Longs remaining  # By state: its distance to the goal.
    cdef Ints sources, leaves  # By edge.
    cdef Longs costs  # By edge.
    cdef Ints latest, earlier  # The edges into each state, as a linked list.

    cdef int explore(self, bint keeps_edges) except -1 nogil
    cdef Longs distances(self, GoalTest goal)
    cdef drop_edges(self)

    cdef inline state_id locate(self, const word_t* state) noexcept nogil:
        """The id of a whole state's projection, or -1."""
        self.successors.project(state, <word_t*> self.scratch.data)
        return self.states.find(<word_t*> self.scratch.data)
