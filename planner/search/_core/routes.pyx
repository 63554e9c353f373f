"""A* in flat arrays, for tasks whose whole state is the agent's cell."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport llabs

from .bounds cimport Geometry, as_the_crow_flies
from .buffers cimport NEVER, Ints, Longs, Meter, add_costs
from .diagrams cimport Choice, Diagrams, Leaf, cost_of
from .goal cimport Goal
from .poses cimport Frontier
from .queues cimport Entry, Heap

cdef struct Mark:  # What one query knows of one cell.
    int64_t cost, bound
    int32_t query, parent


@cython.final
cdef class Routes:
    """Kept from query to query. After `begin`, it runs in turns like a `Search`.

    Landmarks sharpen the bound: the goal is at least as far from a cell as it is farther from a landmark.
    """

    cdef Diagrams diagrams
    cdef Meter meter
    cdef Longs mark_memory, distances, wanted
    cdef Mark* marks
    cdef readonly int landmarks
    cdef bint two_way, guided
    cdef Heap heap
    cdef Geometry geometry
    cdef Goal goal
    cdef int32_t query
    cdef int tie_shift
    cdef int64_t proved
    cdef public Ints trail
    cdef readonly int64_t expanded, generated
    cdef readonly int32_t found
    cdef readonly bint exhausted

    def __init__(self, Diagrams diagrams, Meter meter):
        self.diagrams, self.meter = diagrams, meter
        self.mark_memory, self.distances, self.wanted, self.heap = Longs(), Longs(), Longs(), Heap()
        self.mark_memory.fill(diagrams.menus.size * sizeof(Mark) // 8, 0)
        self.marks = <Mark*> self.mark_memory.data

    def place_landmarks(self, int count):
        """Spreads them over the largest region, each as far as can be from those before it."""
        cdef Py_ssize_t cells = self.diagrams.menus.size, i
        cdef Frontier frontier = Frontier(cells, self.diagrams.least_cost == self.diagrams.most_cost)
        cdef Longs nearest = Longs(), distances = Longs()
        cdef int32_t cell, farthest = self.edge_of_largest_region(frontier)
        cdef int landmark
        distances.fill(cells * count, -1)
        nearest.fill(cells, NEVER)
        for landmark in range(count):
            self.flood(frontier, farthest)
            for i in range(frontier.touched.size):
                cell = frontier.touched.data[i]
                distances.data[<Py_ssize_t> cell * count + landmark] = frontier.costs.data[cell]
                nearest.data[cell] = min(nearest.data[cell], frontier.costs.data[cell])
                if nearest.data[cell] > nearest.data[farthest]:
                    farthest = cell
        self.two_way = self.is_two_way(frontier.touched)
        self.wanted.fill(count, 0)
        self.distances, self.landmarks = distances, count

    cdef int32_t edge_of_largest_region(self, Frontier frontier) except -1:
        cdef Ints seen = Ints()
        cdef Py_ssize_t i, largest = 0
        cdef int32_t cell, edge = 0
        seen.fill(self.diagrams.menus.size, False)
        for cell in range(seen.size):
            if not seen.data[cell]:
                frontier.reset()
                frontier.touched.push(cell)
                seen.data[cell], i = True, 0
                while i < frontier.touched.size:
                    self.spread(frontier.touched.data[i], frontier.touched, seen)
                    i += 1
                if i > largest:
                    largest, edge = i, frontier.touched.data[i - 1]
        return edge

    cdef int spread(self, int32_t cell, Ints region, Ints seen) except -1:
        cdef const Choice* choice = self.diagrams.menu(cell)
        cdef int32_t target
        while choice.node:
            target = cell + self.diagrams.leaf(choice.node).jump
            if not seen.data[target]:
                seen.data[target] = True
                region.push(target)
            choice += 1
        return self.meter.tick(1)

    cdef int flood(self, Frontier frontier, int32_t cell) except -1:
        cdef const Choice* choice
        cdef const Leaf* leaf
        frontier.reset()
        frontier.offer(cell, 0)
        cell = frontier.take()
        while cell >= 0:
            self.meter.tick(1)
            choice = self.diagrams.menu(cell)
            while choice.node:
                leaf = self.diagrams.leaf(choice.node)
                frontier.offer(cell + leaf.jump, add_costs(frontier.costs.data[cell], cost_of(leaf)))
                choice += 1
            cell = frontier.take()
        return 0

    cdef bint is_two_way(self, Ints cells) noexcept:
        """Whether every move from these cells can be undone at the same cost or less."""
        cdef const Choice* choice
        cdef const Choice* back
        cdef const Leaf* leaf
        cdef int32_t cell
        for cell in cells.data[:cells.size]:
            choice = self.diagrams.menu(cell)
            while choice.node:
                leaf = self.diagrams.leaf(choice.node)
                back = self.diagrams.menu(cell + leaf.jump)
                while back.node and not _undoes(self.diagrams.leaf(back.node), leaf):
                    back += 1
                if not back.node:
                    return False
                choice += 1
        return True

    def begin(self, int32_t start, Goal goal, Geometry geometry):
        cdef int landmark
        cdef const int64_t* distances
        self.goal, self.geometry = goal, geometry
        self.query += 1
        self.expanded = self.generated = self.exhausted = 0
        self.found = -1
        self.heap.clear()
        self.guided = False
        ends = goal.facts.get(0, ())
        if self.landmarks and len(ends) == 1:
            # Only if every landmark reaches both ends. Then each reaches every cell that the search meets.
            distances = self.distances.data + <Py_ssize_t> ends[0] * self.landmarks
            self.guided = True
            for landmark in range(self.landmarks):
                self.wanted.data[landmark] = distances[landmark]
                if min(distances[landmark], self.distances.data[<Py_ssize_t> start * self.landmarks + landmark]) < 0:
                    self.guided = False
        self.proved = self.estimate(start)
        self.tie_shift = max(0, int(self.proved).bit_length() - 24)
        self.marks[start] = Mark(0, self.proved, self.query, -1)
        self.heap.push(self.proved, 0, start)

    cdef inline int64_t estimate(self, int32_t cell) noexcept:
        cdef int64_t gap, bound = as_the_crow_flies(self.geometry, cell)
        cdef const int64_t* distances = self.distances.data + <Py_ssize_t> cell * self.landmarks
        cdef int landmark
        if self.guided:
            for landmark in range(self.landmarks):
                gap = self.wanted.data[landmark] - distances[landmark]
                bound = max(bound, llabs(gap) if self.two_way else gap)
        return bound

    def advance(self, int64_t expansions, int64_t work):
        cdef Entry entry
        cdef uint64_t state
        expansions += self.expanded
        work += self.meter.work
        while self.heap.size and self.meter.work < work:
            entry = self.heap.pop()
            if entry.key > self.marks[entry.item].cost + self.marks[entry.item].bound:
                continue
            self.proved, state = max(self.proved, entry.key), entry.item
            if self.goal.holds(&state):
                self.found = entry.item
                return
            if self.expanded >= expansions:
                self.heap.push(entry.key, entry.tie, entry.item)
                return
            self.expand(entry.item)
        self.exhausted = self.heap.size == 0

    cdef inline int expand(self, int32_t cell) except -1:
        cdef const Choice* choice = self.diagrams.menu(cell)
        cdef const Leaf* leaf
        cdef Mark* mark
        cdef int64_t cost, so_far = self.marks[cell].cost
        self.expanded += 1
        if self.trail is not None:
            self.trail.push(cell)
        while choice.node:
            leaf = self.diagrams.leaf(choice.node)
            mark, cost = self.marks + cell + leaf.jump, add_costs(so_far, cost_of(leaf))
            choice += 1
            self.generated += 1
            if mark.query != self.query:
                mark.query, mark.bound = self.query, self.estimate(cell + leaf.jump)
            elif cost >= mark.cost:
                continue
            mark.cost, mark.parent = cost, cell
            self.heap.push(cost + mark.bound, min(mark.bound >> self.tie_shift, 0x7FFFFFFF), cell + leaf.jump)
        return self.meter.tick(4)

    def lower_bound(self):
        return self.proved

    def plan(self, int32_t cell):
        cdef const Choice* choice
        cdef const Leaf* leaf
        cdef int32_t parent
        cdef list labels = []
        while self.marks[cell].parent >= 0:
            parent = self.marks[cell].parent
            choice = self.diagrams.menu(parent)
            while True:
                leaf = self.diagrams.leaf(choice.node)
                if parent + leaf.jump == cell:
                    if add_costs(self.marks[parent].cost, cost_of(leaf)) <= self.marks[cell].cost:
                        break
                choice += 1
            labels.append(choice.label)
            cell = parent
        labels.reverse()
        return labels


cdef inline bint _undoes(const Leaf* back, const Leaf* leaf) noexcept:
    return back.jump == -leaf.jump and cost_of(back) <= cost_of(leaf)
