"""An observer that keeps one variable's value at each expansion."""

cimport cython
from libc.stdint cimport int32_t

from planner.search.algorithms._search cimport Observer
from planner.containers._types cimport state_id, word_t
from planner.containers._vectors cimport Ints
from planner.machine._variables cimport Layout, Variables, get_value_index


@cython.final
cdef class Trail(Observer):
    """For a variable of None, it keeps `otherwise` each time."""

    cdef Variables variables
    cdef Layout layout
    cdef int32_t variable, otherwise
    cdef readonly Ints values

    def __init__(self, Variables variables, Layout layout, variable, int32_t otherwise):
        self.variables, self.layout, self.values = variables, layout, Ints()
        self.variable, self.otherwise = -1 if variable is None else variable, otherwise

    cdef int expanded(self, state_id id, const word_t* state) except -1 nogil:
        if self.variable < 0:
            return self.values.push(self.otherwise)
        cdef int32_t value_index = get_value_index(self.layout.bits + self.variable, state)
        return self.values.push(self.variables.decode(self.variable, value_index))
