"""Corridor reasoning: of two movers that meet head on in a corridor, one must wait for the other or go round.

A corridor is a chain of cells that each have two neighbours on the board, and the board is made from the movers' own
moves. So the reasoning holds for any rules.
"""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._queues cimport Heap, HeapEntry
from planner.containers._vectors cimport Ints
from planner.search.conflicts._constraints cimport NOT_AT, Constraint, Constraints
from planner.search.conflicts._movers cimport FOREVER, Mover
from planner.search.conflicts._reservations cimport Conflict, ReservationTable
from planner.search.conflicts._scratch_table cimport ScratchTable


@cython.final
cdef class Corridors:
    def __cinit__(self, Constraints constraints, config):
        self.constraints, self.board = constraints, constraints.movers.board
        self.most_distances = config.most_corridor_distances
        self.cells, self.distances, self.queue = Ints(), Ints(), Ints()
        self.tables, self.seen, self.open = ScratchTable(), ScratchTable(), Heap()

    cdef int split(
        self, Conflict conflict, const int32_t* lists, ReservationTable table, Constraint* found
    ) except -1 nogil:
        """Whether it has found a constraint for each mover. Any plan keeps one, and these paths keep neither."""
        cdef int32_t[2] movers, exits, arrivals, soonest, starts
        cdef int32_t side, cell, inner, last, length
        if not (self.trace(conflict.cell) or self.trace(conflict.origin)):
            return False
        movers[0], movers[1], length = conflict.one, conflict.other, self.cells.size - 1
        for side in range(2):
            arrivals[side] = self.exit_of(movers[side], conflict.time, table)
            if arrivals[side] < 0:
                return False
            exits[side] = self.position_of(table.cell_at(movers[side], arrivals[side]))
            starts[side] = self.position_of(table.cell_at(movers[side], 0))
        if exits[0] == exits[1]:
            return False
        if 0 < starts[0] < length and 0 < starts[1] < length:
            if starts[0] == starts[1] or (starts[0] < starts[1]) == (exits[0] < exits[1]):
                return False  # They do not start face to face, so they need not meet.
        for side in range(2):
            soonest[side] = self.earliest(lists[movers[side]], self.cells.data[exits[side]], -1, arrivals[side])
        for side in range(2):
            cell, inner = self.cells.data[exits[side]], self.cells.data[1 if exits[side] == 0 else length - 1]
            last = soonest[1 - side] + length
            if arrivals[side] <= last:
                last = self.earliest(lists[movers[side]], cell, inner, last + 1) - 1
            if arrivals[side] > last:
                return False
            found[side] = Constraint(NOT_AT, cell, 0, 0, last)
        return True

    cdef int trace(self, int32_t cell) except -1 nogil:
        """Whether a cell is in a corridor with two different ends."""
        cdef int32_t previous = cell, here = self.beyond(cell, -1), following = here
        while following >= 0 and here != cell:
            following = self.beyond(here, previous)
            if following >= 0:
                previous, here = here, following
        if here < 0 or here == cell:
            return False
        self.cells.resize(0)
        self.cells.push(here)
        while previous >= 0:
            self.cells.push(previous)
            here, previous = previous, self.beyond(previous, here)
        return self.cells.data[0] != here

    cdef int32_t beyond(self, int32_t cell, int32_t previous) noexcept nogil:
        """The other neighbour of a cell that has exactly two, or else -1."""
        cdef int32_t one = self.board.first.data[cell]
        cdef int32_t other = self.board.data[one].next if one >= 0 else -1
        if other < 0 or self.board.data[other].next >= 0:
            return -1
        return self.board.data[other if self.board.data[one].target == previous else one].target

    cdef int32_t position_of(self, int32_t cell) noexcept nogil:
        cdef int32_t position
        for position in range(self.cells.size):
            if self.cells.data[position] == cell:
                return position
        return -1

    cdef int32_t exit_of(self, int32_t mover, int32_t time, ReservationTable table) noexcept nogil:
        """The first time from this one on at which a mover is at an end, or -1."""
        cdef int32_t later, cell
        for later in range(time, table.paths.data[table.path_of.data[mover]].length + 1):
            cell = table.cell_at(mover, later)
            if cell == self.cells.data[0] or cell == self.cells.data[self.cells.size - 1]:
                return later
        return -1

    cdef int32_t earliest(self, int32_t constraints, int32_t cell, int32_t avoided, int32_t most) except -1 nogil:
        """The first time at which a mover can be on a cell, not coming from `avoided`, or else `most`."""
        cdef const int32_t* distances = self.distances_to(cell, avoided)
        self.constraints.load(constraints)
        cdef const Mover* mover = self.constraints.mover
        cdef int32_t position, origin, target, time, left
        cdef int32_t* seen
        cdef HeapEntry entry
        self.seen.clear()
        self.open.resize(0)
        self.open.push(0, 0, mover.start)
        while self.open.size:
            entry = self.open.pop()
            origin, time = mover.cells[entry.item], entry.key - entry.tie
            if origin == cell:
                return time
            self.constraints.movers.meter.tick(8)
            for position in range(mover.first[entry.item], mover.first[entry.item + 1]):
                target = mover.moves[position].target
                left = distances[mover.cells[target]]
                if time + 1 + left >= most or left == 0 and origin == avoided:
                    continue
                if self.constraints.allows(origin, target, time + 1):
                    seen = self.seen.at(target, min(time + 1, self.constraints.horizon + 1))
                    if seen[0] < 0 or seen[0] > time + 1:
                        seen[0] = time + 1
                        self.open.push(time + 1 + left, left, target)
        return most

    cdef const int32_t* distances_to(self, int32_t cell, int32_t avoided) except NULL nogil:
        """The fewest steps on the board from each cell, if the last is not from `avoided`."""
        cdef Py_ssize_t size = self.board.first.size, taken = 0
        cdef int32_t here, arc, target
        if self.distances.size > self.most_distances:
            self.distances.resize(0)
            self.tables.clear()
        cdef int32_t* number = self.tables.at(cell, avoided + 1)
        if number[0] >= 0:
            return self.distances.data + number[0] * size
        number[0] = self.distances.size // size
        self.distances.resize(self.distances.size + size)
        cdef int32_t* distances = self.distances.data + number[0] * size
        for here in range(size):
            distances[here] = FOREVER
        distances[cell] = 0
        self.queue.resize(0)
        self.queue.push(cell)
        while taken < self.queue.size:
            here, taken = self.queue.data[taken], taken + 1
            arc = self.board.first.data[here]
            while arc >= 0:
                target, arc = self.board.data[arc].target, self.board.data[arc].next
                if distances[target] == FOREVER and not (here == cell and target == avoided):
                    distances[target] = distances[here] + 1
                    self.queue.push(target)
        self.constraints.movers.meter.tick(taken)
        return distances
