from libc.stdint cimport int64_t

from .best_first cimport BestFirst
from .buffers cimport Longs
from .store cimport Store
from .variables cimport Layout


cdef class Narrow(BestFirst):
    cdef Layout outline
    cdef Store outlines
    cdef Longs scratch
    cdef int64_t quota
