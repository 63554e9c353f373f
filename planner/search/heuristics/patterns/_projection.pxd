cimport cython

from planner.containers._graph cimport Graph
from planner.containers._registry cimport StateRegistry
from planner.containers._vectors cimport Ints, Longs
from planner.control._meter cimport Meter
from planner.grounding._goal_test cimport GoalTest
from planner.search.heuristics._stored_distances cimport Projector
from planner.successors._generator cimport SuccessorGenerator


@cython.final
cdef class Projection:
    cdef Projector projector
    cdef StateRegistry states  # The record is the distance to the goal.
    cdef Graph reversed  # Of the edges. None unless they are kept.
    cdef Ints leaves  # By arc of `reversed`.

    cdef int explore(self, SuccessorGenerator successors, bint keeps_edges) except -1 nogil
    cdef Longs distances(self, GoalTest goal, Meter meter)
