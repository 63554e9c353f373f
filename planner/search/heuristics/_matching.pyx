"""The matching bound, for tokens that moves only ever carry from cell to cell."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.heuristics._assignment cimport Assignment
from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.containers._vectors cimport INFINITE_COST, Ints, Meter
from planner.search.heuristics._deadlocks cimport Deadlocks
from planner.search.translate._variables cimport Layout, get


@cython.final
cdef class Matching(Heuristic):
    """Each token must end in a column of its own, and a move carries one token, so their costs add up.

    `sites` gives the variable of each place from which a token can still reach a column, and the code that
    means a token is there. `costs` has a row for each site, then one for each column that stays empty; None
    rules a pair out.
    """

    cdef Layout layout
    cdef Ints sites
    cdef Assignment table
    cdef int32_t tokens, height
    cdef public Deadlocks deadlocks

    def __init__(self, Layout layout, sites, int32_t tokens, costs, int32_t width, Meter meter):
        self.layout, self.tokens, self.height = layout, tokens, len(costs)
        self.sites = Ints([part for site in sites for part in site])
        self.table = Assignment(self.height, width, meter)
        self.table.columns = Ints(range(width))
        for i, row in enumerate(costs):
            for j, cost in enumerate(row):
                self.table.row(i)[j] = INFINITE_COST if cost is None else cost

    cdef int64_t estimate(self, const uint64_t* state) except -1:
        cdef Ints rows = self.table.rows
        cdef int32_t site, found = 0, count = self.sites.size // 2
        rows.resize(self.table.width + 1)
        self.table.meter.tick(4 + count // 16)
        for site in range(count):
            rows.data[found] = site
            found += get(self.layout.bits + self.sites.data[2 * site], state) == self.sites.data[2 * site + 1]
        if found < self.tokens:
            return INFINITE_COST  # The others are on dead sites.
        if self.deadlocks is not None and self.deadlocks.any_dead(get(self.layout.bits, state), rows.data, found):
            return INFINITE_COST
        rows.resize(found)
        for site in range(count, self.height):
            rows.push(site)
        return self.table.solve()
