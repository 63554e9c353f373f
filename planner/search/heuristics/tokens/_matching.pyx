"""The minimum matching heuristic, for tokens that moves only ever carry from place to place."""

cimport cython
from libc.stdint cimport int32_t, uint64_t

from planner.containers._types cimport INFINITE_COST, cost_t, word_t
from planner.containers._vectors cimport Longs
from planner.search.heuristics._assignment cimport Assignment
from planner.search.heuristics.tokens._deadlocks cimport Deadlocks
from planner.search.heuristics._heuristic cimport Heuristic
from planner.machine._variables cimport NO_VARIABLE, Bits, Layout, get_value_index

cdef struct Site:
    Bits bits
    uint64_t indices  # Those that mean a token, as bits.


@cython.final
cdef class Matching(Heuristic):
    """Each token must end in a column of its own, and a move carries one token, so their costs add up.

    `sites` gives the variable of each place from which a token can still reach a column, and the value indices that
    mean a token is there. `table` has a row for each site, then one for each column that stays empty.
    """

    cdef Bits mover
    cdef Longs site_memory
    cdef Assignment table
    cdef int32_t sites, tokens
    cdef public Deadlocks deadlocks

    def __init__(self, Layout layout, mover, sites, int32_t tokens, Assignment table):
        self.mover = layout.bits[<int32_t> (NO_VARIABLE if mover is None else mover)]
        self.sites, self.tokens, self.table, self.site_memory = len(sites), tokens, table, Longs()
        self.site_memory.resize(self.sites * sizeof(Site) // 8)
        for position, (variable, indices) in enumerate(sites):
            (<Site*> self.site_memory.data)[position] = Site(layout.bits[<int32_t> variable], indices)
        for column in range(table.width):
            table.columns.push(column)

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef const Site* sites = <const Site*> self.site_memory.data
        cdef int32_t site, found = 0
        self.table.rows.resize(self.sites + 1)
        cdef int32_t* rows = self.table.rows.data
        self.table.meter.tick(1 + self.sites // 16)
        for site in range(self.sites):
            rows[found] = site
            found += sites[site].indices >> get_value_index(&sites[site].bits, state) & 1
        if found != self.tokens:
            return INFINITE_COST  # The others are lost, or on dead sites.
        if self.deadlocks is not None:
            self.table.meter.tick(self.deadlocks.group)
            if self.deadlocks.any_dead(get_value_index(&self.mover, state), rows, found):
                return INFINITE_COST
        self.table.rows.resize(found)
        for site in range(self.table.width - found):
            self.table.rows.push(self.sites + site)
        return self.table.solve()
