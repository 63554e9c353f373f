cimport cython
from libc.stdint cimport int32_t

from planner.containers._types cimport cost_t
from planner.search.heuristics._heuristic cimport Heuristic
from planner.machine._variables cimport Bits, Variables


@cython.final
cdef class GridDistance(Heuristic):
    cdef Variables variables
    cdef int32_t variable
    cdef Bits bits
    cdef int32_t columns, top, bottom, left, right
    cdef cost_t[4] rates  # Two pairs, each for a row and for a column.

    cdef inline cost_t from_value_index(self, int32_t value_index) noexcept nogil:
        cdef int32_t cell = self.variables.decode(self.variable, value_index)
        if cell < 0:
            return 0
        cdef int32_t row = cell // self.columns, column = cell % self.columns
        cdef cost_t down = max(0, self.top - row, row - self.bottom)
        cdef cost_t across = max(0, self.left - column, column - self.right)
        return max(self.rates[0] * down + self.rates[1] * across, self.rates[2] * down + self.rates[3] * across)
