"""A* for one mover through space and time: the low level of the search."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._queues cimport Heap
from planner.containers._types cimport INFINITE_COST, cost_t
from planner.containers._vectors cimport Vector
from planner.search.conflicts._constraints cimport Constraints
from planner.search.conflicts._movers cimport Move, Mover
from planner.search.conflicts._reservations cimport ReservationTable
from planner.search.conflicts._scratch_table cimport ScratchTable

cdef enum:
    TIE_BITS = 15  # For each of the two numbers that break ties.
    MOST_TIE = (1 << TIE_BITS) - 1


@cython.final
cdef class PathFinder(Vector):
    """A path never ends with a move that changes nothing, since parking a step sooner would do as well."""

    def __cinit__(self, Constraints constraints):
        self.hold(&self.data, sizeof(Arrival))
        self.constraints, self.best, self.open = constraints, ScratchTable(), Heap()

    cdef int32_t find(self, int32_t constraints, ReservationTable table, cost_t penalty, cost_t most) except -2 nogil:
        """Adds a path to `table.paths` and returns it, or -1 if none costs `most` or less. The mover is off the board.

        Without a `penalty` the path is a cheapest one, and collisions with the table only break ties. With one, each
        collision costs that much, and the path need not be the best.
        """
        self.constraints.load(constraints)
        cdef const Mover* mover = self.constraints.mover
        cdef const Move* move
        cdef Arrival here
        cdef int32_t number, position, origin, collisions
        self.penalty, self.most, self.horizon, self.free_from = penalty, most, self.constraints.horizon + 1, 0
        if penalty:
            self.horizon = max(self.horizon, table.makespan() + 1)
            self.free_from = table.last_visit(mover.goal_cell) + 1 if mover.goal_cell >= 0 else 0
        self.resize(0)
        self.open.resize(0)
        self.best.clear()
        if self.constraints.allows(-1, mover.start, 0):
            self.reach(Arrival(0, mover.start, 0, 0, -1, False, False), table)
        while self.open.size:
            number = self.open.pop().item
            here = self.data[number]
            if here.parks:
                return self.retrace(number, table)
            if here.is_stale:
                continue
            origin = mover.cells[here.state]
            table.movers.meter.tick(2 + 2 * (mover.first[here.state + 1] - mover.first[here.state]))
            for position in range(mover.first[here.state], mover.first[here.state + 1]):
                move = mover.moves + position
                if self.constraints.allows(origin, move.target, here.time + 1):
                    collisions = here.collisions + table.collisions_at(origin, mover.cells[move.target], here.time + 1)
                    self.reach(
                        Arrival(here.cost + move.cost, move.target, here.time + 1, collisions, number, False, False),
                        table,
                    )
        return -1

    cdef int reach(self, Arrival arrival, ReservationTable table) except -1 nogil:
        cdef const Mover* mover = self.constraints.mover
        cdef cost_t gain, estimate = self.constraints.estimate(arrival.state, arrival.time)
        cdef Arrival parked
        if estimate == INFINITE_COST or arrival.cost + self.penalty * arrival.collisions + estimate > self.most:
            return 0
        if mover.is_goal[arrival.state] and (arrival.parent < 0 or self.data[arrival.parent].state != arrival.state):
            if self.constraints.may_park(arrival.state, arrival.time):
                parked = arrival
                parked.parks = True
                parked.collisions += table.visits_after(mover.cells[arrival.state], arrival.time)
                self.push(parked, 0)
        cdef int32_t* best = self.best.at(arrival.state, min(arrival.time, self.horizon))
        cdef Arrival* rival
        if best[0] >= 0:
            rival = self.data + best[0]
            gain = rival.cost - arrival.cost + self.penalty * (rival.collisions - arrival.collisions)
            if gain < 0 or gain == 0 and rival.collisions <= arrival.collisions:
                return 0
            rival.is_stale = True
        best[0] = self.size
        return self.push(arrival, max(estimate, (self.free_from - arrival.time) * mover.least_cost))

    cdef int push(self, Arrival arrival, cost_t estimate) except -1 nogil:
        """Of equal keys, the fewest collisions go first, and then the nearest to parking."""
        cdef cost_t key = arrival.cost + self.penalty * arrival.collisions + estimate
        cdef int32_t nearness = 0, number = self.append()
        self.data[number] = arrival
        if not arrival.parks:
            estimate += self.constraints.mover.distances[arrival.state]
            nearness = min(1 + estimate // max(1, self.constraints.mover.least_cost), MOST_TIE)
        if key <= self.most:
            self.open.push(key, min(arrival.collisions, MOST_TIE) << TIE_BITS | nearness, number)
        return 0

    cdef int32_t retrace(self, int32_t last, ReservationTable table) except -1 nogil:
        cdef int32_t mover = self.constraints.data[self.constraints.loaded].mover
        cdef int32_t path = table.paths.add(mover, self.data[last].time, self.data[last].cost)
        while last >= 0:
            table.paths.states_of(path)[self.data[last].time], last = self.data[last].state, self.data[last].parent
        return path
