"""The writes of the move under way, which hide the state beneath them."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._vectors cimport Ints, Longs


@cython.final
cdef class Overlay:
    def __init__(self, Py_ssize_t ground_variables):
        self.log, self.latest = Longs(), Ints()
        self.latest.fill(ground_variables, -1)

    cdef bint is_as_at(self, int32_t mark) noexcept nogil:
        """Whether every ground variable has the value that it had at a mark. One first written since counts as changed."""
        cdef int32_t position, earlier
        for position in range(mark, self.size):
            if self.is_current(position):
                earlier = position
                while earlier >= mark:
                    earlier = self.at(earlier).previous
                if earlier < 0 or self.at(earlier).value != self.at(position).value:
                    return False
        return True
