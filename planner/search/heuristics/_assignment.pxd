cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.control._meter cimport Meter
from planner.containers._vectors cimport Ints, Longs


@cython.final
cdef class Assignment:
    cdef Longs costs
    cdef int32_t width
    cdef Ints rows, columns
    cdef Meter meter
    cdef Longs prices, shares, slack
    cdef Ints last_choice, owners, routes, settled

    cdef int64_t solve(self) except -1 nogil
    cdef bint augment(self, int32_t row) noexcept nogil

    cdef inline int64_t* row(self, int32_t number) noexcept nogil:
        return self.costs.data + <Py_ssize_t> number * self.width
