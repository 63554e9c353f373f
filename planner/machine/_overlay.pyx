"""The writes of the move under way, which hide the state beneath them."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._vectors cimport Vector, filled_ints


@cython.final
cdef class Overlay(Vector):
    def __cinit__(self, Py_ssize_t ground_variables):
        self.hold(&self.data, sizeof(Write))
        self.latest = filled_ints(ground_variables, -1)

    cdef bint is_as_at(self, int32_t mark) noexcept nogil:
        """Whether all values are as they were at a mark. One first written since counts as changed."""
        cdef int32_t position, earlier
        for position in range(mark, self.size):
            if self.is_current(position):
                earlier = position
                while earlier >= mark:
                    earlier = self.data[earlier].previous
                if earlier < 0 or self.data[earlier].value != self.data[position].value:
                    return False
        return True
