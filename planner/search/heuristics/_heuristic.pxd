from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.translate._variables cimport Bits


cdef class Heuristic:
    cdef int64_t estimate(self, const uint64_t* state) except -1


cdef class GridDistance(Heuristic):
    cdef Bits here
    cdef int32_t columns, top, bottom, left, right
    cdef int64_t[4] rates


cdef inline int64_t as_the_crow_flies(GridDistance self, int32_t cell) noexcept:
    cdef int32_t row = cell // self.columns, column = cell % self.columns
    cdef int64_t down = max(0, self.top - row, row - self.bottom)
    cdef int64_t across = max(0, self.left - column, column - self.right)
    return max(self.rates[0] * down + self.rates[1] * across, self.rates[2] * down + self.rates[3] * across)
