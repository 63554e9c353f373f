from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.containers._vectors cimport Ints, Meter
from planner.search.successors._generator cimport SuccessorGenerator
from planner.search.containers._registry cimport StateRegistry


cdef class Search:
    cdef readonly SuccessorGenerator space
    cdef Heuristic bound
    cdef Meter meter
    cdef StateRegistry store
    cdef Ints parents
    cdef public Ints trail
    cdef readonly int64_t expanded, generated
    cdef readonly int32_t found
    cdef readonly bint exhausted

    cdef int32_t record(self, const uint64_t* state, uint64_t hashed, int32_t parent) except -1
    cdef int expand(self, int32_t number) except -1
