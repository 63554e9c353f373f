cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.search.containers._vectors cimport Ints, Longs, Meter
from planner.search.translate._diagrams cimport Diagrams, Leaf, effects_of
from planner.search.containers._queues cimport Entry, Heap

cdef struct Part:  # A variable's share in the number of a pose. Lasting variables have a stride of 0.
    int32_t stride, size


@cython.final
cdef class Frontier:
    cdef Longs costs
    cdef Ints touched
    cdef Heap heap
    cdef bint in_order
    cdef Py_ssize_t head

    cdef int reset(self) except -1

    cdef inline int offer(self, int32_t item, int64_t cost) except -1:
        """True if this is the cheapest way to the item so far."""
        if self.costs.data[item] < 0:
            self.touched.push(item)
        elif self.costs.data[item] <= cost:
            return False
        self.costs.data[item] = cost
        if not self.in_order:
            self.heap.push(cost, 0, item)
        return True

    cdef inline int32_t take(self) noexcept:
        """The cheapest item not yet taken, or -1."""
        cdef Entry entry
        if self.in_order:
            self.head += 1
            return self.touched.data[self.head - 1] if self.head <= self.touched.size else -1
        while self.heap.size:
            entry = self.heap.pop()
            if entry.key == self.costs.data[entry.item]:
                return entry.item
        return -1


@cython.final
cdef class Poses:
    cdef Diagrams diagrams
    cdef Meter meter
    cdef Ints variables, part_memory
    cdef Part* parts
    cdef readonly int32_t per_cell, count
    cdef Frontier frontier
    cdef Ints came_from, came_by
    cdef Ints stops, stop_numbers, hop_starts
    cdef Longs hops
    cdef Frontier between

    cdef int32_t settle(self, int32_t node, int32_t pose) noexcept
    cdef bint is_free(self, int32_t node) noexcept
    cdef Py_ssize_t hops_from(self, int32_t pose) except -1

    cdef inline int32_t after(self, int32_t pose, const Leaf* leaf) noexcept:
        """The pose that a leaf leads to."""
        cdef int32_t i, moved = pose + leaf.jump * self.per_cell
        cdef const Part* part
        for i in range(leaf.count):
            part = self.parts + effects_of(leaf)[i].variable
            if part.stride:
                moved += (effects_of(leaf)[i].code - pose // part.stride % part.size) * part.stride
        return moved
