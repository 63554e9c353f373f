"""Pattern databases with a perfect hash: an abstract state's rank has its value indices as its digits."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.control._meter cimport Meter
from planner.containers._types cimport INFINITE_COST, MAX_COST, cost_t, word_t
from planner.containers._vectors cimport Longs
from planner.search.heuristics._heuristic cimport Heuristic
from planner.machine._variables cimport BitsVector, Layout, get_value_index


@cython.final
cdef class DistanceTable:
    """A distance too great for an entry is cut short, which keeps it admissible and consistent."""

    def __init__(self, pattern, sizes, large):
        self.pattern, self.strides, self.memory, self.size = tuple(pattern), Longs(), Longs(), 1
        for variable in pattern:
            self.strides.push(self.size)
            self.size *= sizes[variable]
        self.is_narrow = self.size > large
        self.unreached = 0xFF if self.is_narrow else 0xFFFF
        self.memory.fill(self.size // (8 if self.is_narrow else 4) + 1, -1)

    def distance(self, indices):
        """For the value indices of all variables, or None for a dead end."""
        cdef int64_t rank = sum([indices[v] * self.strides.data[<int> i] for i, v in enumerate(self.pattern)])
        return self.get(rank) if self.is_distance(self.get(rank)) else None

    def mean(self):
        cdef int64_t rank, total = 0, count = 0
        for rank in range(self.size):
            if self.is_distance(self.get(rank)):
                total += self.get(rank)
                count += 1
        return <double> total / max(1, count)

    def is_blank(self):
        """Whether it says 0 of every state."""
        cdef int64_t rank
        for rank in range(self.size):
            if self.get(rank) != 0 and self.get(rank) != self.unreached - 1:
                return False
        return True


@cython.final
cdef class PatternDatabase(Heuristic):
    """Looks a state's `variables` up in a table. Each step of its distances costs `unit`."""

    cdef DistanceTable table
    cdef Layout layout
    cdef object variables
    cdef BitsVector bits  # Of those variables.
    cdef cost_t unit
    cdef int work
    cdef Meter meter

    def __init__(self, DistanceTable table, Layout layout, variables, cost_t unit, Meter meter):
        cdef int32_t variable
        self.table, self.layout, self.variables, self.meter, self.bits = table, layout, variables, meter, BitsVector()
        self.unit = min(unit, MAX_COST // table.unreached)
        self.work = 2 if table.is_narrow else len(table.pattern) // 3
        for variable in variables:
            self.bits.data[self.bits.append()] = layout.bits[variable]

    def fork(self, meter):
        return PatternDatabase(self.table, self.layout, self.variables, self.unit, meter)

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef int64_t rank = 0
        cdef int32_t position, entry
        for position in range(self.bits.size):
            rank += self.table.strides.data[position] * get_value_index(self.bits.data + position, state)
        entry = self.table.get(rank)
        self.meter.tick(self.work)
        return entry * self.unit if self.table.is_distance(entry) else INFINITE_COST
