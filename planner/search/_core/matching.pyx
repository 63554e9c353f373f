"""The matching bound, for tokens that moves only ever carry from cell to cell."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from .assignment cimport Assignment
from .bounds cimport Bound
from .buffers cimport NEVER, Ints, Meter
from .variables cimport Layout, get


@cython.final
cdef class Matching(Bound):
    """Each token must end in a column of its own, and a move carries one token, so their costs add up.

    `sites` gives, for each place where a token can be, its variable and the code that means a token is
    there. `costs` has a row for each site, then one for each column that stays empty; None rules a pair out.
    """

    cdef Layout layout
    cdef Ints sites, dead
    cdef Assignment table
    cdef int32_t count, height

    def __init__(self, Layout layout, sites, costs, Meter meter):
        self.layout, self.count, self.height = layout, len(sites), len(costs)
        self.sites = Ints([part for site in sites for part in site])
        self.dead = Ints([all([cost is None for cost in row]) for row in costs])
        self.table = Assignment(self.height, len(costs[0]), meter)
        self.table.columns = Ints(range(self.table.width))
        for i, row in enumerate(costs):
            for j, cost in enumerate(row):
                self.table.row(i)[j] = NEVER if cost is None else cost

    cdef int64_t estimate(self, const uint64_t* state) except -1:
        cdef Ints rows = self.table.rows
        cdef int32_t site
        rows.resize(0)
        self.table.meter.tick(self.count // 16)
        for site in range(self.count):
            if get(self.layout.bits + self.sites.data[2 * site], state) == self.sites.data[2 * site + 1]:
                if self.dead.data[site]:
                    return NEVER
                rows.push(site)
        for site in range(self.count, self.height):
            rows.push(site)
        return self.table.solve()
