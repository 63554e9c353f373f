cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.search.containers._vectors cimport Longs


@cython.final
cdef class ALT:
    cdef Longs memory
    cdef int64_t* distances  # Aligned, so that a cell's eight share one cache line.
    cdef readonly int count
    cdef bint two_way

    cdef inline const int64_t* of(self, int32_t cell) noexcept nogil:
        """From each landmark to a cell; -1 where there is no way."""
        return self.distances + <Py_ssize_t> cell * self.count

    cdef inline int64_t between(self, int32_t cell, int32_t goal) noexcept nogil:
        cdef const int64_t* near = self.of(cell)
        cdef const int64_t* far = self.of(goal)
        cdef int64_t most = 0, least = 0
        cdef int landmark
        for landmark in range(self.count):
            most = max(most, far[landmark] - near[landmark])
            least = min(least, far[landmark] - near[landmark])
        return max(most, -least) if self.two_way else most
