cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._vectors cimport Ints, Vector

cdef struct Write:
    int32_t ground_variable, array
    int32_t previous  # The position of the write that this one hides, or -1.
    int64_t value


@cython.final
cdef class Overlay(Vector):
    cdef Write* data  # Oldest first.
    cdef Ints latest  # By ground variable: the position of its last write, or -1.
    cdef int32_t frozen  # Writes before this position are never changed, so that it can be returned to.

    cdef bint is_as_at(self, int32_t mark) noexcept nogil

    cdef inline bint is_current(self, int32_t position) noexcept nogil:
        return self.latest.data[self.data[position].ground_variable] == position

    cdef inline int write(self, int32_t array, int32_t ground_variable, int64_t value) except -1 nogil:
        cdef int32_t position = self.latest.data[ground_variable]
        if position >= self.frozen:
            self.data[position].value = value
            return 0
        self.data[self.append()] = Write(ground_variable, array, position, value)
        self.latest.data[ground_variable] = self.size - 1
        return 0

    cdef inline int32_t mark(self) noexcept nogil:
        self.frozen = self.size
        return self.size

    cdef inline void undo_to(self, int32_t mark) noexcept nogil:
        while self.size > mark:
            self.size -= 1
            self.latest.data[self.data[self.size].ground_variable] = self.data[self.size].previous
        self.frozen = mark
