from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.algorithms._dominance cimport ParetoFronts
from planner.search.algorithms._search cimport Search
from planner.containers._queues cimport BucketQueue
from planner.containers._types cimport cost_t, state_id, word_t
from planner.containers._vectors cimport Words

cdef extern from *:
    """
    typedef struct { int64_t cost : 63; uint64_t is_open : 1; int64_t estimate; } planner_node;
    """
    ctypedef struct Node "planner_node":  # A state's record in the registry.
        cost_t cost
        bint is_open  # It has not been expanded at that cost.
        cost_t estimate  # Only with a heuristic.


cdef class BestFirst(Search):
    cdef BucketQueue queue
    cdef Words hashes, keys  # By edge in hand.
    cdef double weight
    cdef bint greedy
    cdef bint is_goal_aware  # Whether the heuristic is 0 in every goal state.
    cdef int tie_shift, tie_bits
    cdef public int late_tie_bits
    cdef int64_t open_count
    cdef cost_t proved
    cdef readonly int64_t layers  # How often the proved bound has risen.
    cdef public cost_t cutoff
    cdef public ParetoFronts fronts  # For dominance pruning, which only A* may use.
    cdef public int64_t expansions_per_batch_member

    cdef int admits(self, state_id id) except -1 nogil
    cdef int take(self, state_id* batch, int64_t room) except -1 nogil
    cdef int prepare_edges(self) except -1 nogil
    cdef int follow(self, Py_ssize_t position, state_id parent, cost_t cost) except -1 nogil
    cdef int reach(
        self, const word_t* key, uint64_t hashed, const word_t* state, state_id parent, cost_t cost, int32_t label
    ) except -1 nogil
    cdef state_id copy_from(self, BestFirst other, state_id id, uint64_t hashed) except -1 nogil
    cdef void close_dominated(self, state_id id) noexcept nogil
    cdef int enqueue(self, state_id id) except -1 nogil
    cdef int reconsider(self) except -1 nogil

    cdef inline bint may_be_goal(self, state_id id) noexcept nogil:
        return not self.is_goal_aware or node_of(self, id).estimate == 0

    cdef inline void close(self, state_id id) noexcept nogil:
        self.open_count -= node_of(self, id).is_open
        node_of(self, id).is_open = False


cdef inline Node* node_of(BestFirst search, state_id id) noexcept nogil:
    return <Node*> search.registry.record(id)
