"""The least that nodes must be given in all, so that the two ends of each edge have its weight between them."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._graph cimport Graph
from planner.containers._types cimport INFINITE_COST, cost_t
from planner.containers._vectors cimport Ints, filled_ints, filled_longs
from planner.control._meter cimport Meter


@cython.final
cdef class VertexCover:
    """Branch and bound on each component. Where that takes too long, a matching gives a lower bound."""

    def __cinit__(self, Py_ssize_t nodes, int64_t most_steps, Meter meter):
        self.graph, self.meter, self.most_steps = Graph(nodes), meter, most_steps
        self.shares, self.component = filled_longs(nodes, -1), Ints()
        self.is_seen, self.is_matched = filled_ints(nodes, False), filled_ints(nodes, False)

    cdef int clear(self) except -1 nogil:
        self.graph.resize(0)
        return self.graph.first.fill(self.shares.size, -1)

    cdef int add(self, int32_t one, int32_t other, cost_t weight) except -1 nogil:
        self.graph.add(one, other, weight)
        return self.graph.add(other, one, weight)

    cdef cost_t weight(self, int32_t one, int32_t other) noexcept nogil:
        """0 if there is no such edge."""
        cdef int32_t arc = self.graph.first.data[one]
        while arc >= 0 and self.graph.data[arc].target != other:
            arc = self.graph.data[arc].next
        return self.graph.data[arc].cost if arc >= 0 else 0

    cdef cost_t bound(self) except -1 nogil:
        cdef cost_t total = 0
        cdef int32_t node
        self.is_seen.fill(self.shares.size, False)
        for node in range(self.shares.size):
            if self.graph.first.data[node] >= 0 and not self.is_seen.data[node]:
                self.gather(node)
                self.best, self.steps = INFINITE_COST, 0
                self.branch(0, 0)
                total += self.best if self.steps <= self.most_steps else self.matching(0)
        return total

    cdef int gather(self, int32_t node) except -1 nogil:
        cdef Py_ssize_t taken = 0
        cdef int32_t arc
        self.component.resize(0)
        self.component.push(node)
        self.is_seen.data[node] = True
        while taken < self.component.size:
            arc, taken = self.graph.first.data[self.component.data[taken]], taken + 1
            while arc >= 0:
                node, arc = self.graph.data[arc].target, self.graph.data[arc].next
                if not self.is_seen.data[node]:
                    self.is_seen.data[node] = True
                    self.component.push(node)
        return 0

    cdef cost_t needed(self, int32_t node) noexcept nogil:
        """What a node must be given, for its edges to those that have had their share."""
        cdef int32_t arc = self.graph.first.data[node]
        cdef cost_t share, most = 0
        while arc >= 0:
            share = self.shares.data[self.graph.data[arc].target]
            if share >= 0:
                most = max(most, self.graph.data[arc].cost - share)
            arc = self.graph.data[arc].next
        return most

    cdef cost_t matching(self, Py_ssize_t first) noexcept nogil:
        """A bound for the component's nodes from `first` on: what each needs, and the rest of some disjoint edges."""
        cdef Py_ssize_t position
        cdef int32_t node, arc, target, partner
        cdef cost_t own, rest, most, total = 0
        for position in range(self.component.size):
            self.is_matched.data[self.component.data[position]] = position < first
        for position in range(self.component.size - 1, first - 1, -1):
            node = self.component.data[position]
            own, most, partner = self.needed(node), 0, node
            arc = -1 if self.is_matched.data[node] else self.graph.first.data[node]
            while arc >= 0:
                target = self.graph.data[arc].target
                rest = 0 if self.is_matched.data[target] else self.graph.data[arc].cost - own - self.needed(target)
                if rest > most:
                    most, partner = rest, target
                arc = self.graph.data[arc].next
            self.is_matched.data[node] = self.is_matched.data[partner] = True
            total += own + most
        return total

    cdef int branch(self, Py_ssize_t position, cost_t total) except -1 nogil:
        if position == self.component.size:
            self.best = min(self.best, total)
            return 0
        cdef int32_t node = self.component.data[position], arc = self.graph.first.data[node]
        cdef cost_t share = self.needed(node), most = share, least = total + self.matching(position)
        self.steps += 1
        self.meter.tick(self.component.size - position)
        while arc >= 0:
            if self.shares.data[self.graph.data[arc].target] < 0:
                most = max(most, self.graph.data[arc].cost)
            arc = self.graph.data[arc].next
        while share <= most and least < self.best and total + share < self.best and self.steps <= self.most_steps:
            self.shares.data[node] = share
            self.branch(position + 1, total + share)
            share += 1
        self.shares.data[node] = -1
        return 0
