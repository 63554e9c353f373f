from libc.stdint cimport int32_t, int64_t

from planner.containers._types cimport word_t
from planner.containers._vectors cimport Ints, Longs
from planner.successors._generator cimport SuccessorGenerator
from planner.grounding._diagrams cimport Branch, BucketEntry, Diagrams, child_for
from planner.machine._variables cimport Bits, get_value_index


cdef class DiagramSuccessors(SuccessorGenerator):
    cdef readonly Diagrams diagrams
    cdef Ints other_buckets
    cdef Longs visited  # A small cache of the nodes that `follow_all` has met for the present move.
    cdef int64_t visit

    cdef int32_t assumed_value(self, int32_t variable, const word_t* state) noexcept nogil
    cdef int take(self, int32_t node, int32_t label, const word_t* state) except -1 nogil
    cdef int follow_all(self, int32_t node, int32_t label, const word_t* state) except -1 nogil


cdef inline int follow(DiagramSuccessors self, int32_t node, int32_t label, const word_t* state) except -1 nogil:
    """Takes each leaf of a diagram that a state may lead to."""
    cdef const Branch* branch
    cdef const Bits* bits
    while node > 0:
        branch = self.diagrams.branch(node)
        bits = self.layout.bits + branch.variable
        if not bits.kept:
            self.visit += 1
            return self.follow_all(node, label, state)
        node = child_for(branch, get_value_index(bits, state))
    return self.take(node, label, state) if node else 0


cdef inline int follow_bucket(DiagramSuccessors self, const BucketEntry* choice, const word_t* state) except -1 nogil:
    cdef const BucketEntry* first = choice
    while choice.node:
        follow(self, choice.node, choice.label, state)
        choice += 1
    return self.meter.tick((choice - first) // 8)
