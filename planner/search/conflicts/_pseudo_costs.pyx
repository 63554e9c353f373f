"""How often a split between two movers has raised the bound, as solvers of integer programs count for a variable.

The same conflicts come back in many branches. Taking the fruitful ones first keeps the others from multiplying them.
"""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._vectors cimport Vector
from planner.search.conflicts._reservations cimport TARGET, Conflict
from planner.search.conflicts._scratch_table cimport ScratchTable


@cython.final
cdef class PseudoCosts(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(Tally))
        self.known = ScratchTable()

    cdef int32_t tally_of(self, Conflict conflict, int side) except -1 nogil:
        """A new one starts with a rise, so that every pair gets tried."""
        cdef int32_t* first = self.known.at(conflict.one, 2 * conflict.other + (conflict.kind == TARGET))
        if first[0] < 0:
            first[0] = self.size
            self.resize(self.size + 2)
            self.data[first[0]] = self.data[first[0] + 1] = Tally(1, 1)
        return first[0] + side

    cdef void record(self, int32_t tally, bint has_risen) noexcept nogil:
        """The tally -1 stands for none."""
        if tally >= 0:
            self.data[tally] = Tally(self.data[tally].tries + 1, self.data[tally].rises + has_risen)

    cdef double promise(self, Conflict conflict) except -1 nogil:
        """How many of the two children are expected to have a higher bound."""
        cdef int32_t first = self.tally_of(conflict, 0)
        cdef Tally one = self.data[first], other = self.data[first + 1]
        return <double> one.rises / one.tries + <double> other.rises / other.tries
