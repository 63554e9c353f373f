cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t

from planner.containers._vectors cimport Longs


@cython.final
cdef class DistanceTable:
    cdef readonly tuple pattern
    cdef Longs strides  # By position in the pattern.
    cdef readonly int64_t size
    cdef Longs memory
    cdef bint is_narrow  # A byte an entry, and not two.
    cdef int32_t unreached  # The highest entry. The one below it marks a mutex, and the rest are distances.

    cdef inline int32_t get(self, int64_t rank) noexcept nogil:
        return (<uint8_t*> self.memory.data)[rank] if self.is_narrow else (<uint16_t*> self.memory.data)[rank]

    cdef inline void put(self, int64_t rank, int32_t entry) noexcept nogil:
        if self.is_narrow:
            (<uint8_t*> self.memory.data)[rank] = entry
        else:
            (<uint16_t*> self.memory.data)[rank] = entry

    cdef inline const void* address(self, int64_t rank) noexcept nogil:
        return <uint8_t*> self.memory.data + (rank if self.is_narrow else 2 * rank)

    cdef inline bint is_distance(self, int32_t entry) noexcept nogil:
        return entry < self.unreached - 1
