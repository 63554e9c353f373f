"""Weighted graphs, and Dijkstra's algorithm over numbered nodes."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._queues cimport BucketQueue
from planner.containers._types cimport INFINITE_COST, add_costs, cost_t
from planner.containers._vectors cimport Ints, Vector, filled_ints, filled_longs
from planner.control._meter cimport Meter


@cython.final
cdef class Graph(Vector):
    """Adjacency lists. An arc's number is its place in the order of adding, and a list has the newest first."""

    def __cinit__(self, Py_ssize_t nodes, arcs=()):
        self.hold(&self.data, sizeof(Arc))
        self.first, self.least_cost = filled_ints(nodes, -1), INFINITE_COST
        for source, target, cost in arcs:
            self.add(source, target, cost)

    cdef int add(self, int32_t source, int32_t target, cost_t cost) except -1 nogil:
        self.add_node(max(source, target))
        cdef Py_ssize_t number = self.append()
        self.data[number] = Arc(cost, target, self.first.data[source])
        self.first.data[source] = number
        self.least_cost, self.most_cost = min(self.least_cost, cost), max(self.most_cost, cost)
        return 0

    def distances(self, sources, Meter meter):
        """By node that can be reached, its distance from the nearest source."""
        cdef Dijkstra search = Dijkstra(self.first.size, self.least_cost, self.most_cost)
        for source in sources:
            search.relax(source, 0)
        search.run(self, meter)
        return {node: search.costs.data[<int32_t> node] for node in search.reached.tolist()}


@cython.final
cdef class Dijkstra:
    """One search after another: `reset`, `relax` the sources at one cost, and then `run` over a graph. Where the arcs
    are not stored, `take` each node and `relax` its successors instead.

    Arcs cost from `least_cost` to `most_cost`. Nodes that are less than one arc apart in cost cannot improve each
    other, so unless they are wanted `in_order` they share a band, and the queue has next to no sorting to do.
    """

    def __init__(self, Py_ssize_t nodes, cost_t least_cost, cost_t most_cost, bint in_order=False):
        self.costs, self.reached = filled_longs(nodes, INFINITE_COST), Ints()
        self.queue = BucketQueue() if least_cost < most_cost else None
        while not in_order and least_cost >> self.band_bits > 1:
            self.band_bits += 1

    cdef int reset(self) except -1 nogil:
        cdef Py_ssize_t i
        for i in range(self.reached.size):
            self.costs.data[self.reached.data[i]] = INFINITE_COST
        while self.queue is not None and not self.queue.is_empty():
            self.queue.pop()
        self.taken = 0
        return self.reached.resize(0)

    cdef int run(self, Graph graph, Meter meter) except -1 nogil:
        cdef int32_t arc, node = self.take()
        while node >= 0:
            meter.tick(1 if self.queue is not None else self.taken & 1)  # A plain queue is twice as fast.
            arc = graph.first.data[node]
            while arc >= 0:
                self.relax(graph.data[arc].target, add_costs(self.costs.data[node], graph.data[arc].cost))
                arc = graph.data[arc].next
            node = self.take()
        return 0
