cimport cython
from libc.stdint cimport int32_t

from planner.containers._queues cimport BucketQueue
from planner.containers._types cimport INFINITE_COST, cost_t
from planner.containers._vectors cimport Ints, Longs, Vector
from planner.control._meter cimport Meter

cdef struct Arc:
    cost_t cost
    int32_t target
    int32_t next  # The next arc from the same node, or -1.


@cython.final
cdef class Graph(Vector):
    cdef Arc* data
    cdef Ints first  # By node: its first arc, or -1.
    cdef cost_t least_cost, most_cost

    cdef int add(self, int32_t source, int32_t target, cost_t cost) except -1 nogil

    cdef inline int add_node(self, int32_t node) except -1 nogil:
        while self.first.size <= node:
            self.first.push(-1)
        return 0


@cython.final
cdef class Dijkstra:
    cdef Longs costs  # By node: the least so far, or INFINITE_COST.
    cdef Ints reached  # The nodes that have a cost, in the order in which they got one.
    cdef BucketQueue queue  # None if all arcs cost the same, for `reached` is then the queue.
    cdef Py_ssize_t taken  # Of `reached`, in that case.
    cdef int band_bits

    cdef int reset(self) except -1 nogil
    cdef int run(self, Graph graph, Meter meter) except -1 nogil

    cdef inline int relax(self, int32_t node, cost_t cost) except -1 nogil:
        """True if this is the cheapest way to the node so far."""
        cdef cost_t known = self.costs.data[node]
        if known <= cost:
            return False
        if known == INFINITE_COST:
            self.reached.push(node)
        self.costs.data[node] = cost
        if self.queue is not None and cost >> self.band_bits < known >> self.band_bits:
            self.queue.push(cost >> self.band_bits, 0, node)
        return True

    cdef inline int32_t take(self) except -2 nogil:
        """A node whose cost is final and that has not been taken, or -1."""
        cdef cost_t band
        cdef int32_t node
        if self.queue is None:
            self.taken += 1
            return self.reached.data[self.taken - 1] if self.taken <= self.reached.size else -1
        while not self.queue.is_empty():
            band = self.queue.least_key()
            node = self.queue.pop()
            if band == self.costs.data[node] >> self.band_bits:
                return node
        return -1
