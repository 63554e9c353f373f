from libc.stdint cimport int64_t

from planner.search.algorithms._best_first cimport BestFirst
from planner.search.containers._vectors cimport Longs
from planner.search.containers._registry cimport StateRegistry
from planner.search.translate._variables cimport Layout


cdef class NoveltySearch(BestFirst):
    cdef Layout outline
    cdef StateRegistry outlines
    cdef Longs scratch
    cdef int64_t quota
