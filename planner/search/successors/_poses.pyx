"""The graph that walks run on.

A *pose* is the agent's cell with the short-lived variables. A move is *free* if it neither tests nor changes
any other variable, so that it is the same in every state. A *stop* is a pose with a move that is not free.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.search.containers._vectors cimport Ints, Longs, Meter, add_costs
from planner.search.translate._diagrams cimport Choice, Diagrams, Leaf, cost_of, effects_of
from planner.search.containers._queues cimport Heap


@cython.final
cdef class Frontier:
    """The open list of one shortest-path search after another. With equal costs it is a plain queue."""

    def __init__(self, Py_ssize_t size, bint in_order):
        self.costs, self.touched, self.heap = Longs(), Ints(), Heap()
        self.costs.fill(size, -1)
        self.in_order = in_order

    cdef int reset(self) except -1:
        cdef Py_ssize_t i
        for i in range(self.touched.size):
            self.costs.data[self.touched.data[i]] = -1
        self.touched.resize(0)
        self.head = 0
        return self.heap.clear()


@cython.final
cdef class Poses:
    def __init__(self, Diagrams diagrams, short_lived, Meter meter):
        cdef int32_t variable
        self.diagrams, self.meter = diagrams, meter
        self.variables, self.part_memory = Ints(short_lived), Ints()
        self.part_memory.fill(2 * diagrams.variables.count, 0)
        self.parts = <Part*> self.part_memory.data
        self.per_cell = 1
        for variable in short_lived:
            self.parts[variable] = Part(self.per_cell, diagrams.variables.at(variable).size)
            self.per_cell *= self.parts[variable].size
        self.count = diagrams.menus.size * self.per_cell
        self.frontier = Frontier(self.count, diagrams.least_cost == diagrams.most_cost)
        self.came_from, self.came_by = Ints(), Ints()
        self.came_from.fill(self.count, -1)
        self.came_by.fill(self.count, -1)

    def contract(self, goal_cells, int32_t most):
        """Lets walks jump from stop to stop, unless there are over `most`. Returns their number, or None.

        The poses on `goal_cells` are stops too.
        """
        cdef Ints stops = Ints(), numbers = Ints()
        cdef const Choice* choice
        cdef int32_t pose, cell
        cdef bint stop
        numbers.fill(self.count, -1)
        for cell in goal_cells:
            for pose in range(cell * self.per_cell, (cell + 1) * self.per_cell):
                numbers.data[pose] = 0
        for pose in range(self.count):
            self.meter.tick(1)
            choice, stop = self.diagrams.menu(pose // self.per_cell), numbers.data[pose] == 0
            while choice.node and not stop:
                stop = not self.is_free(self.settle(choice.node, pose))
                choice += 1
            if stop:
                if stops.size == most:
                    return None
                numbers.data[pose] = stops.size
                stops.push(pose)
        self.stops, self.stop_numbers, self.hop_starts, self.hops = stops, numbers, Ints(), Longs()
        self.hop_starts.fill(self.count, -1)
        self.between = Frontier(stops.size + self.count, False)
        return stops.size

    cdef int32_t settle(self, int32_t node, int32_t pose) noexcept:
        """Follows a diagram for as long as the pose alone decides."""
        cdef const int32_t* branch
        while node > 0:
            branch = self.diagrams.branch(node)
            if not self.parts[branch[0]].stride:
                break
            node = branch[1 + pose // self.parts[branch[0]].stride % self.parts[branch[0]].size]
        return node

    cdef bint is_free(self, int32_t node) noexcept:
        cdef int32_t i
        if node >= 0:
            return node == 0
        for i in range(self.diagrams.leaf(node).count):
            if not self.parts[effects_of(self.diagrams.leaf(node))[i].variable].stride:
                return False
        return True

    cdef Py_ssize_t hops_from(self, int32_t origin) except -1:
        """Where in `hops` the stops that free moves reach are listed: number and cost, up to a number of -1."""
        cdef Frontier frontier = self.frontier
        cdef Py_ssize_t first = self.hops.size
        cdef const Choice* choice
        cdef const Leaf* leaf
        cdef int32_t pose, node
        cdef int64_t cost
        if self.hop_starts.data[origin] >= 0:
            return self.hop_starts.data[origin]
        frontier.reset()
        frontier.offer(origin, 0)
        pose = frontier.take()
        while pose >= 0:
            self.meter.tick(1)
            cost = frontier.costs.data[pose]
            if self.stop_numbers.data[pose] >= 0:
                self.hops.push(self.stop_numbers.data[pose])
                self.hops.push(cost)
            choice = self.diagrams.menu(pose // self.per_cell)
            while choice.node:
                node = self.settle(choice.node, pose)
                if node and self.is_free(node):
                    leaf = self.diagrams.leaf(node)
                    frontier.offer(self.after(pose, leaf), add_costs(cost, cost_of(leaf)))
                choice += 1
            pose = frontier.take()
        self.hops.push(-1)
        self.hop_starts.data[origin] = first
        return first
