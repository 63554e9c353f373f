"""Pattern databases with a perfect hash: an abstract state's rank is its value indices, read as the digits of a number."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.control._meter cimport Meter
from planner.containers._types cimport INFINITE_COST, MAX_COST, cost_t, word_t
from planner.containers._vectors cimport Longs
from planner.search.heuristics._heuristic cimport Heuristic
from planner.machine._variables cimport Bits, Layout, get_value_index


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

    def __init__(self, DistanceTable table, Layout layout, variables, cost_t unit, Meter meter):
        self.table, self.meter, self.bit_memory = table, meter, Longs()
        self.unit = min(unit, MAX_COST // table.unreached)
        self.work = 2 if table.is_narrow else len(table.pattern) // 3
        self.bit_memory.resize(len(table.pattern) * sizeof(Bits) // 8)
        for position, variable in enumerate(variables):
            (<Bits*> self.bit_memory.data)[position] = layout.bits[<int32_t> variable]

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef int64_t rank = 0
        cdef int32_t position, entry
        for position in range(self.table.strides.size):
            rank += self.table.strides.data[position] * get_value_index(<Bits*> self.bit_memory.data + position, state)
        entry = self.table.get(rank)
        self.meter.tick(self.work)
        return entry * self.unit if self.table.is_distance(entry) else INFINITE_COST
