cimport cython
from libc.stdint cimport int32_t

from planner.containers._graph cimport Graph
from planner.containers._types cimport cost_t
from planner.containers._vectors cimport Ints, Vector
from planner.control._meter cimport Meter

cdef enum:
    FOREVER = 1 << 30  # A time step that never comes.

cdef struct Move:
    cost_t cost
    int32_t target  # A state.
    int32_t label  # Its position among the mover's own moves.

cdef struct Mover:  # A view of its graph, with its own start and goal.
    const int32_t* first  # By state: its first move. The next state's first ends them.
    const Move* moves
    const int32_t* cells  # By state.
    const int32_t* is_goal  # By state.
    const cost_t* distances  # By state: the least cost to a goal, with nobody in the way.
    cost_t least_cost, most_cost  # Of a move.
    int32_t start
    int32_t goal_cell  # Of all its goal states, or -1 if they differ in that.


@cython.final
cdef class OwnGraph(Vector):
    cdef Move* data
    cdef Ints first, cells
    cdef Graph reverse
    cdef list starts
    cdef list goals  # For each mover, its goal states.

    cdef int32_t add_start(self, Py_ssize_t member, int32_t cell) except -1


@cython.final
cdef class Movers(Vector):
    cdef Mover* data
    cdef Graph board  # Joins two cells, both ways, if any mover can go from one to the other.
    cdef Meter meter
    cdef list labels  # For each mover: those of its own moves in the problem, and then that of parking.
    cdef int32_t turn  # The movers before this one have made their first move already.
    cdef list owned  # Keeps alive what the views look at.
    cdef readonly cost_t unit  # Every cost is a multiple of it.
    cdef readonly cost_t most_cost

    cdef int join(self, int32_t cell, int32_t other) except -1
