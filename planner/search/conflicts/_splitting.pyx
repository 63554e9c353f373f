"""Turns a conflict into two branches, so that every plan survives in one of them and the two paths in neither.

Forbidding just the cell would let the same two movers collide one cell further on, in exponentially many ways. So
the strongest reasoning that applies is used. docs/techniques.md has the proofs.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport word_t
from planner.search.conflicts._barriers cimport Barriers
from planner.search.conflicts._constraints cimport NOT_AT, NOT_FROM, PARKS_AFTER, PARKS_BY, Constraint, Constraints
from planner.search.conflicts._corridors cimport Corridors
from planner.search.conflicts._mdds cimport Mdds
from planner.search.conflicts._movers cimport FOREVER
from planner.search.conflicts._reservations cimport SWAP, TARGET, Conflict, ReservationTable

cdef enum:
    NOT_YET = -2


@cython.final
cdef class Splitter:
    """In each method, `lists` has every mover's constraints, and `table` a cheapest path that keeps them."""

    def __cinit__(self, Constraints constraints, config):
        self.constraints, self.pairs = constraints, StateRegistry(1, 2, constraints.movers.meter)
        self.mdds, self.corridors = Mdds(constraints, config), Corridors(constraints, config)
        self.uses_targets, self.uses_corridors = config.uses("target reasoning"), config.uses("corridor reasoning")
        self.rectangles, self.uses_barriers = Barriers(self.mdds), config.uses("rectangle reasoning")

    cdef int64_t* record_of(self, int32_t one, int32_t other) except NULL nogil:
        """Both entries are negative at first. The address holds until the next call."""
        cdef word_t key = <word_t> min(one, other) << 32 | <word_t> max(one, other)
        cdef int32_t new = self.pairs.size, pair = self.pairs.insert(&key)
        if pair == new:
            self.pairs.record(pair)[0] = self.pairs.record(pair)[1] = NOT_YET
        return self.pairs.record(pair)

    cdef int32_t mdd_of(self, int32_t mover, const int32_t* lists, ReservationTable table) except -2 nogil:
        return self.mdds.of(lists[mover], table.cost_of(mover))

    cdef int32_t clash(self, Conflict conflict, const int32_t* lists, ReservationTable table) except -2 nogil:
        """`Mdds.first_clash` for the two movers."""
        cdef int64_t* record = self.record_of(lists[conflict.one], lists[conflict.other])
        if record[0] == NOT_YET:
            record[0] = self.mdds.first_clash(
                self.mdd_of(conflict.one, lists, table), self.mdd_of(conflict.other, lists, table)
            )
        return record[0]

    cdef int bar(self, Conflict conflict, const int32_t* lists, ReservationTable table, Split* split) except -1 nogil:
        """Returns whether barriers divide the two movers."""
        cdef int32_t[2] mdds
        cdef const int32_t* paths[2]
        cdef int32_t side, mover
        for side in range(2):
            mover = conflict.other if side else conflict.one
            mdds[side], split.lists[side] = self.mdd_of(mover, lists, table), lists[mover]
            paths[side] = table.paths.states_of(table.path_of.data[mover])
        return self.rectangles.split(mdds, paths, split.lists)

    cdef int cardinality(self, Conflict conflict, const int32_t* lists, ReservationTable table) except -1 nogil:
        """How many of the two branches are expected to cost more."""
        cdef int32_t one = self.mdd_of(conflict.one, lists, table), other = self.mdd_of(conflict.other, lists, table)
        cdef int32_t cell = conflict.cell, origin = conflict.origin, time = conflict.time
        if conflict.kind == TARGET:
            return 1 + self.mdds.must_visit(other, cell, time, FOREVER)
        cdef int32_t clash = self.clash(conflict, lists, table) if self.uses_barriers else 0
        if 0 < clash <= min(self.mdds.data[one].closed_until, self.mdds.data[other].closed_until):
            return 2
        if conflict.kind == SWAP:
            return self.mdds.must_step(one, origin, cell, time) + self.mdds.must_step(other, cell, origin, time)
        return self.mdds.must_visit(one, cell, time, time) + self.mdds.must_visit(other, cell, time, time)

    cdef int split(self, Conflict conflict, const int32_t* lists, ReservationTable table, Split* split) except -1 nogil:
        cdef int32_t one = lists[conflict.one], other = lists[conflict.other]
        cdef int32_t cell = conflict.cell, time = conflict.time
        cdef Constraint[2] found
        split.is_target = conflict.kind == TARGET and self.uses_targets
        if split.is_target:
            self.targets += 1
            found[0], found[1] = Constraint(PARKS_AFTER, cell, 0, 0, time), Constraint(PARKS_BY, cell, 0, 0, time)
            other = one
        elif self.uses_corridors and self.corridors.split(conflict, lists, table, found):
            self.corridor_splits += 1
        elif self.uses_barriers and self.bar(conflict, lists, table, split):
            self.barriers += 1
            return 0
        elif conflict.kind == SWAP:
            found[0] = Constraint(NOT_FROM, cell, conflict.origin, time, time)
            found[1] = Constraint(NOT_FROM, conflict.origin, cell, time, time)
        else:
            found[0] = found[1] = Constraint(NOT_AT, cell, 0, time, time)
        split.lists[0] = self.constraints.extended(one, found[0])
        split.lists[1] = self.constraints.extended(other, found[1])
        return 0
