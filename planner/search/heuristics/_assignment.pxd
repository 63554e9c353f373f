cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._vectors cimport Ints, Longs
from planner.control._meter cimport Meter


@cython.final
cdef class CostMatrix:
    cdef Longs costs
    cdef int32_t height, width

    cdef inline int64_t* row(self, int32_t number) noexcept nogil:
        return self.costs.data + <Py_ssize_t> number * self.width


@cython.final
cdef class Assignment:
    cdef CostMatrix matrix
    cdef Longs own_row
    cdef Ints rows, columns
    cdef Meter meter
    cdef Longs prices, shares, slack
    cdef Ints last_choice, owners, routes, settled

    cdef int64_t solve(self) except -1 nogil
    cdef bint augment(self, int32_t row) noexcept nogil

    cdef inline int64_t* row(self, int32_t number) noexcept nogil:
        return self.own_row.data if number == self.matrix.height else self.matrix.row(number)
