cimport cython
from libc.stdint cimport int32_t

from planner.containers._graph cimport Dijkstra, Graph
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport cost_t, state_id, word_t
from planner.containers._vectors cimport Ints, Longs, Vector, Words
from planner.control._meter cimport Meter
from planner.grounding._diagrams cimport BucketEntry, Diagrams
from planner.machine._variables cimport Layout

cdef struct Hop:
    cost_t cost
    int32_t junction  # -1 ends a list.


@cython.final
cdef class Moves(Vector):
    cdef BucketEntry* data


@cython.final
cdef class Hops(Vector):
    cdef Hop* data


@cython.final
cdef class PoseGraph:
    cdef Diagrams diagrams
    cdef readonly Layout layout
    cdef StateRegistry poses
    cdef Graph free_moves
    cdef Ints labels  # By arc of `free_moves`.
    cdef Moves other_moves  # Each with its diagram, as far as the pose does not decide it.
    cdef Ints first_other  # By pose, and one more for the end.
    cdef readonly Py_ssize_t steps  # The moves that may change nothing but the pose.
    cdef Ints junctions  # The pose of each. None if walks go a move at a time.
    cdef Ints junction_of  # By pose, or -1.

    cdef int add_moves(self, state_id pose, int32_t anchor, word_t* scratch, Meter meter) except -1 nogil
    cdef int explore(self, state_id pose, int32_t node, word_t* scratch, Meter meter) except -1 nogil
    cdef int32_t decided(self, state_id pose, int32_t node) noexcept nogil
    cdef bint is_step(self, int32_t node) noexcept nogil
    cdef const word_t* after(self, state_id pose, int32_t node, word_t* scratch) noexcept nogil


@cython.final
cdef class Walker:
    cdef readonly PoseGraph graph
    cdef Meter meter
    cdef Words pose
    cdef Dijkstra stepping  # Over the poses.
    cdef Dijkstra hopping  # Over the junctions and then the poses, if there are junctions.
    cdef Hops hops
    cdef Longs first_hop  # By pose, or -1.
    cdef Ints last_leaves, last_targets  # By other move: a leaf that changed only the pose, and where it led.

    cdef const Hop* hops_from(self, state_id pose) except NULL nogil
