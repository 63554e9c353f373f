cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._vectors cimport Ints, Longs, Words

cdef enum:
    LARGEST_GROUP = 5


@cython.final
cdef class Deadlocks:
    cdef readonly int group
    cdef int32_t sites
    cdef int64_t per_cell
    cdef Longs choose
    cdef Words alive
    cdef Ints cell_numbers  # By value index of the mover: its position in `cells`, or -1.

    cdef bint any_dead(self, int32_t value_index, const int32_t* tokens, int32_t count) noexcept nogil
