"""The ALT heuristic: distances from landmark cells, which bound every other distance by the triangle inequality."""

cimport cython
from libc.stdint cimport INT64_MAX, int32_t, int64_t

from planner.control._meter cimport Meter
from planner.containers._graph cimport Dijkstra
from planner.containers._queues cimport Heap
from planner.containers._types cimport INFINITE_COST, add_costs
from planner.containers._vectors cimport Ints, Longs, claim, filled_ints
from planner.grounding._diagrams cimport BucketEntry, Diagrams, Leaf, cost_of

from planner.system.limits import LimitReached


@cython.final
cdef class Landmarks:
    """The distances from some cells, in a task whose whole state is one mover's cell.

    They are spread over the largest region, each as far as can be from those before it. There may be many,
    since a query consults only the few that suit it.
    """

    def __init__(self, Diagrams diagrams, int count, Meter meter, int64_t most_bytes=INT64_MAX):
        """There are fewer than `count` if they would take over `most_bytes`, or if time runs out after the first."""
        self.positions, self.distances = Ints(), Longs()
        try:
            self.place(diagrams, count, most_bytes, meter)
        except LimitReached as reached:
            if reached.limit != "time" or not self.count:
                raise

    cdef int place(self, Diagrams diagrams, int count, int64_t most_bytes, Meter meter) except -1:
        cdef Dijkstra search = Dijkstra(diagrams.buckets.size, diagrams.least_cost, diagrams.most_cost)
        cdef const int64_t* costs = search.costs.data
        cdef Longs nearest = Longs()
        cdef Ints cells = Ints()  # Those that the first landmark reaches. The others are among them, so reach no more.
        cdef int32_t cell, farthest = _edge_of_largest_region(diagrams, meter)
        with nogil:
            self.positions.fill(diagrams.buckets.size, -1)
            _flood(diagrams, farthest, search, meter)
            self.two_way = True
            for cell in range(diagrams.buckets.size):
                if costs[cell] < INFINITE_COST:
                    meter.tick(1)
                    self.positions.data[cell] = cells.size
                    cells.push(cell)
                    self.two_way = self.two_way and _can_be_undone(diagrams, cell)
            self.width = cells.size
            count = max(1, min(count, self.width, most_bytes // (8 * self.width)))
            nearest.fill(self.width, INFINITE_COST)
            claim(8 * count * self.width)
            self.distances.resize(count * self.width)
            while True:
                farthest = _record(cells, costs, self.distances.data + self.count * self.width, nearest.data)
                self.count += 1
                if self.count == count:
                    return 0
                _flood(diagrams, farthest, search, meter)

    cdef int64_t lead(self, int landmark, int32_t cell, int32_t other) noexcept nogil:
        """How much farther from a landmark one cell is than another. INFINITE_COST unless it reaches both."""
        cdef const int64_t* row = self.distances.data + landmark * self.width
        cdef int32_t one = self.positions.data[cell], two = self.positions.data[other]
        if min(one, two) < 0 or max(row[one], row[two]) == INFINITE_COST:
            return INFINITE_COST
        return row[one] - row[two]

    def is_better_reversed(self, int32_t start, int32_t goal):
        """Whether to search from the goal, which is never so unless every move can be undone.

        A landmark beyond the goal draws a search on. One behind the start only keeps it from turning back.
        """
        cdef int64_t lead, beyond = 0, behind = 0
        cdef int landmark
        for landmark in range(self.count if self.two_way else 0):
            lead = self.lead(landmark, start, goal)
            if lead < INFINITE_COST:
                beyond, behind = max(beyond, lead), max(behind, -lead)
        return behind > beyond


@cython.final
cdef class ALT:
    """The bound for one query, from the landmarks that do best at its start: behind it, and beyond the goal."""

    def __init__(self, Landmarks landmarks, int32_t start, int32_t goal):
        cdef Heap behind = Heap(), beyond = Heap()
        cdef const int64_t* row
        cdef int64_t lead
        cdef int landmark, i
        self.landmarks, self.positions = landmarks, landmarks.positions.data
        for landmark in range(landmarks.count):
            lead = landmarks.lead(landmark, start, goal)
            if lead < INFINITE_COST:
                behind.push(lead, landmark, landmark)
                beyond.push(-lead, -landmark, landmark)
        # Each is a cache miss at every cell. With the best on either side, more spare little.
        self.active_count = min(<Py_ssize_t> (2 if landmarks.two_way else MOST_ACTIVE), behind.size)
        for i in range(self.active_count):
            landmark = beyond.pop().item if landmarks.two_way and i else behind.pop().item
            row = landmarks.distances.data + landmark * landmarks.width
            self.active[i] = Active(row, row[self.positions[goal]])


cdef int32_t _record(Ints cells, const int64_t* costs, int64_t* row, int64_t* nearest) noexcept nogil:
    """Copies a landmark's costs into its row. Returns the cell that is now farthest from every landmark."""
    cdef Py_ssize_t position, farthest = 0
    cdef int64_t most = -1
    for position in range(cells.size):
        row[position] = costs[cells.data[position]]
        nearest[position] = min(nearest[position], row[position])
        if nearest[position] > most:
            farthest, most = position, nearest[position]
    return cells.data[farthest]


cdef int32_t _edge_of_largest_region(Diagrams diagrams, Meter meter) except -1:
    """The cell that a breadth-first search of it meets last."""
    cdef Ints seen = filled_ints(diagrams.buckets.size, False), region = Ints()
    cdef const BucketEntry* choice
    cdef Py_ssize_t position, largest = 0
    cdef int32_t first, target, edge = 0
    for first in range(seen.size):
        if seen.data[first]:
            continue
        region.resize(0)
        region.push(first)
        seen.data[first], position = True, 0
        while position < region.size:
            meter.tick(1)
            choice = diagrams.bucket(0, region.data[position])
            while choice.node:
                target = region.data[position] + diagrams.leaf(choice.node).jump
                if not seen.data[target]:
                    seen.data[target] = True
                    region.push(target)
                choice += 1
            position += 1
        if region.size > largest:
            largest, edge = region.size, region.data[region.size - 1]
    return edge


cdef int _flood(Diagrams diagrams, int32_t cell, Dijkstra search, Meter meter) except -1 nogil:
    cdef const BucketEntry* move
    cdef const Leaf* leaf
    search.reset()
    search.relax(cell, 0)
    cell = search.take()
    while cell >= 0:
        meter.tick(1)
        move = diagrams.bucket(0, cell)
        while move.node:
            leaf = diagrams.leaf(move.node)
            search.relax(cell + leaf.jump, add_costs(search.costs.data[cell], cost_of(leaf)))
            move += 1
        cell = search.take()
    return 0


cdef bint _can_be_undone(Diagrams diagrams, int32_t cell) noexcept nogil:
    """Whether every move from a cell has a way straight back that costs no more."""
    cdef const BucketEntry* choice = diagrams.bucket(0, cell)
    cdef const BucketEntry* back
    cdef const Leaf* leaf
    while choice.node:
        leaf = diagrams.leaf(choice.node)
        back = diagrams.bucket(0, cell + leaf.jump)
        while back.node and not _undoes(diagrams.leaf(back.node), leaf):
            back += 1
        if not back.node:
            return False
        choice += 1
    return True


cdef inline bint _undoes(const Leaf* back, const Leaf* leaf) noexcept nogil:
    return back.jump == -leaf.jump and cost_of(back) <= cost_of(leaf)
