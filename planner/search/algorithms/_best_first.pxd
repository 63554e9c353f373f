from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.containers._vectors cimport Longs
from planner.search.containers._queues cimport Buckets
from planner.search.algorithms._search cimport Search


cdef class BestFirst(Search):
    cdef Buckets queue
    cdef Longs hashes
    cdef double weight
    cdef bint informed, greedy
    cdef int tie_shift
    cdef int64_t proved
    cdef public int64_t cutoff

    cdef int admits(self, int32_t number) except -1
    cdef int take(self, int32_t* batch, int64_t room) except -1
    cdef int reach(self, const uint64_t* state, uint64_t hashed, int32_t parent, int64_t cost) except -1
    cdef int enqueue(self, int32_t number, int64_t cost) except -1


cdef inline int64_t cost_to(BestFirst search, int32_t number) noexcept:
    return search.store.notes(number)[0] >> 1
