"""What the branches of the search forbid each mover."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport word_t
from planner.containers._vectors cimport Vector, filled_ints
from planner.search.conflicts._movers cimport FOREVER, Movers


@cython.final
cdef class Constraints(Vector):
    """Lists of constraints, by number. A mover's own number is its empty list.

    The same constraints in the same order get the same number, so branches share what is cached about a list. One
    list at a time is loaded, to be looked up by cell.
    """

    def __cinit__(self, Movers movers):
        cdef int32_t mover
        self.hold(&self.data, sizeof(Link))
        self.movers, self.known = movers, StateRegistry(3, 0, movers.meter)
        self.by_cell = filled_ints(movers.board.first.size, -1)
        self.resize(movers.size)
        for mover in range(movers.size):
            self.data[mover].rest, self.data[mover].mover = -1, mover

    cdef int32_t extended(self, int32_t rest, Constraint constraint) except -1 nogil:
        cdef word_t[3] key
        key[0] = <word_t> rest << 32 | <word_t> constraint.kind
        key[1] = <word_t> constraint.cell << 32 | <word_t> constraint.other
        key[2] = <word_t> constraint.first << 32 | <word_t> constraint.last
        cdef int32_t number = self.movers.size + self.known.insert(key)
        if number == self.size:
            self.append()
            self.data[number] = Link(constraint, rest, self.data[rest].mover, -1)
        return number

    cdef int load(self, int32_t constraints) except -1 nogil:
        cdef int32_t link = self.loaded
        cdef const Constraint* it
        while self.data[link].rest >= 0:
            self.by_cell.data[self.data[link].constraint.cell], link = -1, self.data[link].rest
        self.loaded = link = constraints
        self.mover = self.movers.data + self.data[link].mover
        self.horizon, self.earliest, self.latest, self.parking_cell, self.must_park_late = 0, 0, FOREVER, -1, False
        while self.data[link].rest >= 0:
            it = &self.data[link].constraint
            self.data[link].next, self.by_cell.data[it.cell] = self.by_cell.data[it.cell], link
            self.horizon = max(self.horizon, it.first if it.last == FOREVER else it.last)
            self.must_park_late |= it.kind == PARKS_AFTER
            if it.kind == PARKS_BY:
                self.latest, self.parking_cell = min(self.latest, it.last), it.cell
            elif it.cell == self.mover.goal_cell and it.last < FOREVER and it.kind in (NOT_AT, PARKS_AFTER):
                self.earliest = max(self.earliest, it.last + 1)
            link = self.data[link].rest
        return 0

    cdef bint may_park(self, int32_t state, int32_t time) noexcept nogil:
        """Whether the mover, having arrived in a state, may stay in it for ever."""
        cdef int32_t cell = self.mover.cells[state], link = self.by_cell.data[cell]
        cdef const Constraint* it
        if not self.mover.is_goal[state] or time > self.latest or self.parking_cell not in (-1, cell):
            return False
        while link >= 0:
            it, link = &self.data[link].constraint, self.data[link].next
            if time <= it.last and (it.kind in (NOT_AT, PARKS_AFTER) or it.kind == NOT_IN and it.other == state):
                return False
        return True
