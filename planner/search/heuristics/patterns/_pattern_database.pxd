cimport cython
from libc.stdint cimport int64_t, uint16_t

from planner.containers._vectors cimport Longs

cdef enum:  # The entries below these are distances.
    MUTEX = 0xFFFE
    UNREACHED = 0xFFFF


@cython.final
cdef class DistanceTable:
    cdef readonly tuple pattern
    cdef Longs strides  # By position in the pattern.
    cdef readonly int64_t size
    cdef Longs memory
    cdef uint16_t* entries
