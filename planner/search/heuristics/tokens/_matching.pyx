"""The minimum matching heuristic, for tokens that moves only ever carry from place to place."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._types cimport INFINITE_COST, cost_t, word_t
from planner.containers._vectors cimport Ints
from planner.control._meter cimport Meter
from planner.machine._variables cimport get_value_index
from planner.search.heuristics._assignment cimport Assignment, CostMatrix
from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.heuristics.tokens._deadlocks cimport Deadlocks
from planner.search.heuristics.tokens._sites cimport Sites


@cython.final
cdef class Matching(Heuristic):
    """Each token must end in a column of its own, and a move carries one token, so their costs add up.

    `sites` are those from which a token can still reach a column. The matrix has a row for each site, and then one
    for each column that stays empty.
    """

    cdef Sites sites
    cdef int32_t tokens
    cdef Deadlocks deadlocks
    cdef Assignment assignment

    def __init__(self, Sites sites, int32_t tokens, CostMatrix matrix, Deadlocks deadlocks, Meter meter):
        self.sites, self.tokens, self.deadlocks, self.assignment = sites, tokens, deadlocks, Assignment(matrix, meter)
        self.assignment.columns = Ints(range(matrix.width))

    def fork(self, meter):
        return Matching(self.sites, self.tokens, self.assignment.matrix, self.deadlocks, meter)

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef int32_t site, found = 0
        self.assignment.rows.resize(self.sites.size + 1)
        cdef int32_t* rows = self.assignment.rows.data
        self.assignment.meter.tick(1 + self.sites.size // 16)
        for site in range(self.sites.size):
            rows[found] = site
            found += self.sites.has_token(site, state)  # A branch here would often be mispredicted.
        if found != self.tokens:
            return INFINITE_COST  # The others are lost, or on dead sites.
        if self.deadlocks is not None:
            self.assignment.meter.tick(self.deadlocks.group)
            if self.deadlocks.any_dead(get_value_index(&self.sites.mover, state), rows, found):
                return INFINITE_COST
        self.assignment.rows.resize(found)
        for site in range(self.assignment.matrix.width - found):
            self.assignment.rows.push(self.sites.size + site)
        return self.assignment.solve()
