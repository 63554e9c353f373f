"""A path for each mover, filed by cell, so that collisions are quick to count."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._types cimport cost_t
from planner.containers._vectors cimport Ints, Vector, filled_ints
from planner.search.conflicts._movers cimport FOREVER, Mover, Movers


@cython.final
cdef class Conflicts(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(Conflict))


@cython.final
cdef class Paths(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(Path))
        self.states = Ints()

    cdef int32_t add(self, int32_t mover, int32_t length, cost_t cost) except -1 nogil:
        """The caller fills in the states."""
        cdef int32_t path = self.append()
        self.data[path] = Path(cost, self.states.size, length, mover)
        self.states.resize(self.states.size + length + 1)
        return path

    cdef int truncate(self, Py_ssize_t size) except -1 nogil:
        if size < self.size:
            self.states.resize(self.data[size].first)
            self.resize(size)
        return 0


@cython.final
cdef class ReservationTable(Vector):
    """`cost` and `collisions` are those of all the paths that are assigned."""

    def __cinit__(self, Movers movers):
        self.hold(&self.data, sizeof(Visit))
        self.movers, self.paths, self.spare = movers, Paths(), -1
        self.by_cell, self.path_of = filled_ints(movers.board.first.size, -1), filled_ints(movers.size, -1)

    cdef int assign(self, int32_t mover, int32_t path) except -1 nogil:
        """The path -1 takes the mover off the board."""
        cdef int32_t old = self.path_of.data[mover]
        if old == path:
            return 0
        if old >= 0:
            self.withdraw(old)
            self.collisions -= self.collisions_of(old)
            self.cost -= self.paths.data[old].cost
        if path >= 0:
            self.collisions += self.collisions_of(path)
            self.cost += self.paths.data[path].cost
            self.enter(path)
        self.path_of.data[mover] = path
        return 0

    cdef int enter(self, int32_t number) except -1 nogil:
        cdef Path path = self.paths.data[number]
        cdef int32_t time, visit, cell, origin = -1
        for time in range(path.length + 1):
            cell = self.movers.data[path.mover].cells[self.paths.states_of(number)[time]]
            if self.spare >= 0:
                visit, self.spare = self.spare, self.data[self.spare].next
            else:
                visit = self.append()
            self.data[visit] = Visit(
                path.mover, time, time if time < path.length else FOREVER, origin, self.by_cell.data[cell]
            )
            self.by_cell.data[cell], origin = visit, cell
        return self.movers.meter.tick(1 + path.length)

    cdef int withdraw(self, int32_t number) except -1 nogil:
        cdef Path path = self.paths.data[number]
        cdef int32_t time, visit
        cdef int32_t* link
        for time in range(path.length + 1):
            link = self.by_cell.data + self.movers.data[path.mover].cells[self.paths.states_of(number)[time]]
            while self.data[link[0]].mover != path.mover:
                link = &self.data[link[0]].next
            visit = link[0]
            link[0] = self.data[visit].next
            self.data[visit].next, self.spare = self.spare, visit
        return 0

    cdef int32_t collisions_of(self, int32_t path) noexcept nogil:
        """Of a path that is not in the table. Either of two paths counts as many with the other."""
        cdef const int32_t* cells = self.movers.data[self.paths.data[path].mover].cells
        cdef const int32_t* states = self.paths.states_of(path)
        cdef int32_t time, length = self.paths.data[path].length
        cdef int32_t count = self.visits_after(cells[states[length]], length)
        for time in range(1, length + 1):
            count += self.collisions_at(cells[states[time - 1]], cells[states[time]], time)
        return count

    cdef int32_t visits_after(self, int32_t cell, int32_t time) noexcept nogil:
        cdef int32_t count = 0, visit = self.by_cell.data[cell]
        while visit >= 0:
            count += self.data[visit].time > time
            visit = self.data[visit].next
        return count

    cdef int32_t last_visit(self, int32_t cell) noexcept nogil:
        """Its time, or -1."""
        cdef int32_t last = -1, visit = self.by_cell.data[cell]
        while visit >= 0:
            last, visit = max(last, self.data[visit].time), self.data[visit].next
        return last

    cdef int32_t makespan(self) noexcept nogil:
        cdef int32_t mover, longest = 0
        for mover in range(self.path_of.size):
            if self.path_of.data[mover] >= 0:
                longest = max(longest, self.paths.data[self.path_of.data[mover]].length)
        return longest

    cdef int list_conflicts(self, int32_t mover, Conflicts found) except -1 nogil:
        """Adds some of a mover's. Called for every mover, it adds them all."""
        cdef int32_t time, visit, cell, length = self.paths.data[self.path_of.data[mover]].length
        cdef int32_t origin = self.cell_at(mover, 0)
        cdef Visit it
        for time in range(1, length + 1):
            cell = self.cell_at(mover, time)
            visit = self.by_cell.data[cell]
            while visit >= 0:
                it, visit = self.data[visit], self.data[visit].next
                if it.mover != mover and it.until == FOREVER and it.time <= time:
                    add_conflict(found, Conflict(TARGET, it.mover, mover, cell, origin, time))
                elif it.mover > mover and it.time == time < length:
                    add_conflict(found, Conflict(VERTEX, mover, it.mover, cell, origin, time))
            visit = self.by_cell.data[origin] if origin != cell else -1
            while visit >= 0:
                it, visit = self.data[visit], self.data[visit].next
                if it.mover > mover and it.time == time and it.origin == cell:
                    add_conflict(found, Conflict(SWAP, mover, it.mover, cell, origin, time))
            origin = cell
        return self.movers.meter.tick(1 + length // 2)

    def plan(self):
        """The problem's moves, in the order of the turns."""
        cdef int32_t time, mover, steps = max(self.makespan(), self.movers.turn > 0)
        moves = []
        for time in range(steps):
            for mover in range(self.movers.turn if time == 0 else 0, self.movers.size):
                labels = self.movers.labels[mover]
                if time < self.paths.data[self.path_of.data[mover]].length:
                    moves.append(labels[self.label_at(mover, time)])
                else:
                    moves.append(labels[len(labels) - 1])
        return moves

    cdef int32_t label_at(self, int32_t number, int32_t time) noexcept nogil:
        """Of the cheapest move from a mover's state at some time to its next."""
        cdef const Mover* mover = self.movers.data + number
        cdef const int32_t* states = self.paths.states_of(self.path_of.data[number]) + time
        cdef int32_t move, best = -1
        for move in range(mover.first[states[0]], mover.first[states[0] + 1]):
            if mover.moves[move].target == states[1] and (best < 0 or mover.moves[move].cost < mover.moves[best].cost):
                best = move
        return mover.moves[best].label


cdef inline int add_conflict(Conflicts found, Conflict conflict) except -1 nogil:
    cdef Py_ssize_t position = found.append()
    found.data[position] = conflict
    return 0
