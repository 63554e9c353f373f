"""The distance on an open grid."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._types cimport cost_t, word_t
from planner.search.heuristics._heuristic cimport Heuristic
from planner.machine._variables cimport Layout, Variables, get_value_index


@cython.final
cdef class GridDistance(Heuristic):
    """The rows and columns between a variable's cell and a box, at the better of two pairs of rates."""

    def __init__(self, Variables variables, Layout layout, int32_t variable, columns, box, rates):
        self.variables, self.variable, self.bits, self.columns = variables, variable, layout.bits[variable], columns
        self.top, self.left, self.bottom, self.right = box
        self.rates = rates

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        return self.from_value_index(get_value_index(&self.bits, state))
