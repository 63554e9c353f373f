"""Pattern databases with a perfect hash: an abstract state's rank has its value indices as its digits."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint16_t

from planner.control._meter cimport Meter
from planner.containers._types cimport INFINITE_COST, MAX_COST, cost_t, word_t
from planner.containers._vectors cimport Longs
from planner.search.heuristics._heuristic cimport Heuristic
from planner.machine._variables cimport BitsVector, Layout, get_value_index


@cython.final
cdef class DistanceTable:
    """A distance too great for an entry is cut short, which keeps it admissible and consistent."""

    def __init__(self, pattern, sizes):
        self.pattern, self.strides, self.memory, self.size = tuple(pattern), Longs(), Longs(), 1
        for variable in pattern:
            self.strides.push(self.size)
            self.size *= sizes[variable]
        self.memory.fill(self.size // 4 + 1, -1)
        self.entries = <uint16_t*> self.memory.data

    def is_blank(self):
        """Whether it says 0 of every state."""
        cdef int64_t rank
        for rank in range(self.size):
            if self.entries[rank] != 0 and self.entries[rank] != MUTEX:
                return False
        return True


@cython.final
cdef class PatternDatabase(Heuristic):
    """Looks a state up in a table. Each step of its distances costs `unit`."""

    cdef DistanceTable table
    cdef Layout layout
    cdef BitsVector bits  # Of the pattern's variables.
    cdef cost_t unit
    cdef int work
    cdef Meter meter

    def __init__(self, DistanceTable table, Layout layout, cost_t unit, Meter meter):
        cdef int32_t variable
        self.table, self.layout, self.meter, self.bits = table, layout, meter, BitsVector()
        self.unit = min(unit, MAX_COST // UNREACHED)
        self.work = len(table.pattern) // 3
        for variable in table.pattern:
            self.bits.data[self.bits.append()] = layout.bits[variable]

    def fork(self, meter):
        return PatternDatabase(self.table, self.layout, self.unit, meter)

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef int64_t rank = 0
        cdef int32_t position, entry
        for position in range(self.bits.size):
            rank += self.table.strides.data[position] * get_value_index(self.bits.data + position, state)
        entry = self.table.entries[rank]
        self.meter.tick(self.work)
        return entry * self.unit if entry < MUTEX else INFINITE_COST
