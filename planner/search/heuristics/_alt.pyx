"""The ALT heuristic: distances from a few landmark cells, which bound every other distance by the triangle inequality."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.search.containers._meter cimport Meter
from planner.search.containers._types cimport INFINITE_COST, add_costs
from planner.search.containers._vectors cimport Ints, Longs
from planner.search.translate._diagrams cimport Choice, Diagrams, Leaf, cost_of
from planner.search.containers._queues cimport Buckets


@cython.final
cdef class ALT:
    """For a task whose whole state is one mover's cell.

    They are spread over the largest region, each as far as can be from those before it.
    """

    def __init__(self, Diagrams diagrams, int count, Meter meter):
        cdef Py_ssize_t cells = diagrams.menus.size
        cdef Ints region = _largest_region(diagrams, meter)
        cdef Longs nearest = Longs(), costs = Longs()
        cdef int32_t cell, farthest = region.data[region.size - 1]
        cdef int landmark
        self.count, self.memory = count, Longs()
        self.memory.fill(cells * count + 8, -1)
        self.distances = self.memory.data + (-<size_t> self.memory.data) % 64 // 8
        nearest.fill(cells, INFINITE_COST)
        for landmark in range(count):
            costs.fill(cells, INFINITE_COST)
            _flood(diagrams, farthest, costs.data, meter)
            for cell in range(cells):
                if costs.data[cell] < INFINITE_COST:
                    self.distances[<Py_ssize_t> cell * count + landmark] = costs.data[cell]
                    nearest.data[cell] = min(nearest.data[cell], costs.data[cell])
            for cell in range(cells):
                if costs.data[cell] < INFINITE_COST and nearest.data[cell] > nearest.data[farthest]:
                    farthest = cell
        self.two_way = True
        for cell in range(cells):
            meter.tick(1)
            if costs.data[cell] < INFINITE_COST and not _can_be_undone(diagrams, cell):
                self.two_way = False
                break


cdef Ints _largest_region(Diagrams diagrams, Meter meter):
    """Its cells, in breadth-first order."""
    cdef Ints seen = Ints(), region = Ints(), largest = Ints()
    cdef const Choice* choice
    cdef Py_ssize_t position
    cdef int32_t first, target
    seen.fill(diagrams.menus.size, False)
    for first in range(seen.size):
        if seen.data[first]:
            continue
        region.resize(0)
        region.push(first)
        seen.data[first], position = True, 0
        while position < region.size:
            meter.tick(1)
            choice = diagrams.menu(0, region.data[position])
            while choice.node:
                target = region.data[position] + diagrams.leaf(choice.node).jump
                if not seen.data[target]:
                    seen.data[target] = True
                    region.push(target)
                choice += 1
            position += 1
        if region.size > largest.size:
            largest, region = region, largest
    return largest


cdef int _flood(Diagrams diagrams, int32_t cell, int64_t* costs, Meter meter) except -1:
    """Dijkstra's algorithm. Cells less than one move apart in cost cannot improve each other, so they share
    a priority, and the queue has next to no sorting to do.
    """
    cdef Buckets queue = Buckets()
    cdef const Choice* choice
    cdef const Leaf* leaf
    cdef int64_t cost, band
    cdef int width = max(0, int(diagrams.least_cost).bit_length() - 1)
    costs[cell] = 0
    queue.push(0, 0, cell)
    while not queue.is_empty():
        band, cell = queue.least_key(), queue.pop()
        if costs[cell] >> width < band:
            continue
        meter.tick(1)
        choice = diagrams.menu(0, cell)
        while choice.node:
            leaf = diagrams.leaf(choice.node)
            cost = add_costs(costs[cell], cost_of(leaf))
            if cost < costs[cell + leaf.jump]:
                if cost >> width < costs[cell + leaf.jump] >> width or cost >> width == band:
                    queue.push(cost >> width, 0, cell + leaf.jump)
                costs[cell + leaf.jump] = cost
            choice += 1
    return 0


cdef bint _can_be_undone(Diagrams diagrams, int32_t cell) noexcept nogil:
    """Whether every move from a cell has a way straight back that costs no more."""
    cdef const Choice* choice = diagrams.menu(0, cell)
    cdef const Choice* back
    cdef const Leaf* leaf
    while choice.node:
        leaf = diagrams.leaf(choice.node)
        back = diagrams.menu(0, cell + leaf.jump)
        while back.node and not _undoes(diagrams.leaf(back.node), leaf):
            back += 1
        if not back.node:
            return False
        choice += 1
    return True


cdef inline bint _undoes(const Leaf* back, const Leaf* leaf) noexcept nogil:
    return back.jump == -leaf.jump and cost_of(back) <= cost_of(leaf)
