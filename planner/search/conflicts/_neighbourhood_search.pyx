"""Large neighbourhood search (Li and others 2021, 2022): a good plan for a crowd, soon, and with no proof.

Each round takes a few movers off the board and plans them again, one after another. It first gets rid of the
collisions, and then of cost.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.containers._types cimport MAX_COST, cost_t, mix
from planner.containers._vectors cimport Ints
from planner.search.conflicts._constraints cimport Constraints
from planner.search.conflicts._movers cimport Move, Mover, Movers
from planner.search.conflicts._path_finder cimport PathFinder
from planner.search.conflicts._reservations cimport Conflict, Conflicts, ReservationTable

cdef enum:
    PENALTY_DOUBLINGS = 6  # How far the price of a collision rises while rounds fail.


@cython.final
cdef class NeighbourhoodSearch:
    """Every mover must have a plan of its own."""

    cdef Movers movers
    cdef PathFinder finder
    cdef readonly ReservationTable table
    cdef Conflicts conflicts
    cdef Ints group, old_paths
    cdef int32_t placed  # The movers that have had their first path.
    cdef int32_t most_group, failures
    cdef cost_t penalty
    cdef uint64_t draws
    cdef readonly int64_t rounds

    def __cinit__(self, Movers movers, config):
        self.movers, self.finder, self.table = movers, PathFinder(Constraints(movers)), ReservationTable(movers)
        self.conflicts, self.group, self.old_paths = Conflicts(), Ints(), Ints()
        self.most_group, self.penalty = config.most_neighbours, config.collision_penalty * max(1, movers.most_cost)

    @property
    def cost(self):
        """Of the plan in `table`, or None if it has none yet."""
        return self.table.cost if self.placed == self.movers.size and not self.table.collisions else None

    def advance(self, int64_t work, cost_t enough):
        """Goes on for some work, or until a plan costs `enough` or less."""
        work += self.movers.meter.work
        with nogil:
            while self.placed < self.movers.size and self.movers.meter.work < work:
                self.table.assign(self.placed, self.finder.find(self.placed, self.table, self.penalty, MAX_COST))
                self.placed += 1
            while self.movers.meter.work < work and (self.table.collisions or self.table.cost > enough):
                self.rounds += 1
                self.movers.meter.tick(self.movers.size)
                self.gather()
                self.replan()

    cdef int32_t draw(self, int32_t count) noexcept nogil:
        """A number below `count`, the same in every run."""
        self.draws += 1
        return (mix(0, self.draws) >> 32) % count

    cdef int gather(self) except -1 nogil:
        """Chooses movers that collide, or else one that is late, and then some that are in their way."""
        cdef int32_t mover, other, size = min(self.movers.size, 2 + self.draw(max(1, self.most_group - 1)))
        cdef Conflict conflict
        self.group.resize(0)
        if self.table.collisions:
            self.conflicts.resize(0)
            mover = self.draw(self.movers.size)
            while not self.conflicts.size:
                mover = (mover + 1) % self.movers.size
                self.table.list_conflicts(mover, self.conflicts)
            conflict = self.conflicts.data[self.draw(self.conflicts.size)]
            self.enlist(conflict.one)
            self.enlist(conflict.other)
        else:
            mover, other = self.draw(self.movers.size), self.draw(self.movers.size)
            self.enlist(mover if self.delay(mover) >= self.delay(other) else other)
        for _ in range(size):
            self.enlist_blockers(self.group.data[self.draw(self.group.size)], size)
        if self.group.size < size:
            self.enlist(self.draw(self.movers.size))
        return 0

    cdef cost_t alone(self, int32_t mover) noexcept nogil:
        return self.movers.data[mover].distances[self.movers.data[mover].start]

    cdef cost_t delay(self, int32_t mover) noexcept nogil:
        return self.table.cost_of(mover) - self.alone(mover)

    cdef int enlist(self, int32_t mover) except -1 nogil:
        """At a random place in the group's order."""
        cdef int32_t i
        for i in range(self.group.size):
            if self.group.data[i] == mover:
                return 0
        self.group.push(mover)
        i = self.draw(self.group.size)
        self.group.data[self.group.size - 1], self.group.data[i] = self.group.data[i], mover
        return 0

    cdef int enlist_blockers(self, int32_t number, int32_t size) except -1 nogil:
        """Leaves a mover's path at a random time for a random shortest one, and enlists those that it meets."""
        cdef const Mover* mover = self.movers.data + number
        cdef const Move* move
        cdef int32_t path = self.table.path_of.data[number], length = self.table.paths.data[path].length
        cdef int32_t time, first = self.draw(length + 1), state = self.table.paths.states_of(path)[first]
        cdef int32_t position, visit, ways, following
        for time in range(first + 1, length + 2):
            ways, following = 0, state
            for position in range(mover.first[state], mover.first[state + 1]):
                move = mover.moves + position
                if move.cost + mover.distances[move.target] == mover.distances[state]:
                    ways += 1
                    if self.draw(ways) == 0:
                        following = move.target
            state = following
            visit = self.table.by_cell.data[mover.cells[state]]
            while visit >= 0 and self.group.size < size:
                if self.table.data[visit].time - 1 <= time <= self.table.data[visit].until + 1:
                    self.enlist(self.table.data[visit].mover)
                visit = self.table.data[visit].next
        return self.movers.meter.tick(length - first)

    cdef int replan(self) except -1 nogil:
        """Keeps the group's new paths unless they collide more or, if nothing collided, cost no less."""
        cdef int32_t i, mover, path = 0, collisions = self.table.collisions
        cdef Py_ssize_t paths = self.table.paths.size
        cdef cost_t spare = -1, penalty = self.penalty << min(self.failures // self.movers.size, PENALTY_DOUBLINGS)
        self.old_paths.resize(0)
        for i in range(self.group.size):
            spare += self.delay(self.group.data[i])
            self.old_paths.push(self.table.path_of.data[self.group.data[i]])
            self.table.assign(self.group.data[i], -1)
        for i in range(self.group.size):
            mover = self.group.data[i]
            if collisions:
                path = self.finder.find(mover, self.table, penalty, MAX_COST)
            else:
                path = self.finder.find(mover, self.table, max(0, spare) + 1, self.alone(mover) + spare)
            self.table.assign(mover, path)
            if path < 0 or self.table.collisions > collisions:
                break
            spare -= self.delay(mover)
        self.failures = 0 if path >= 0 and self.table.collisions < collisions else self.failures + 1
        if path < 0 or self.table.collisions > collisions:
            for i in range(self.group.size):
                self.table.assign(self.group.data[i], self.old_paths.data[i])
            self.table.paths.truncate(paths)
        return 0
