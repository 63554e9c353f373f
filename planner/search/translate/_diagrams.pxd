cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t

from planner.search.containers._vectors cimport Ints
from planner.search.containers._registry cimport Pool
from planner.search.translate._variables cimport Variables

cdef struct Effect:
    int32_t variable, code

cdef struct Leaf:
    uint32_t cost_low, cost_high
    int32_t jump  # What the agent's cell gains.
    int32_t count  # Of the effects that follow it.

cdef struct Choice:
    int32_t label, node


@cython.final
cdef class Diagrams:
    cdef Pool pool
    cdef Ints menus
    cdef Variables variables
    cdef readonly int32_t columns
    cdef readonly int64_t least_cost, most_cost
    cdef readonly dict strides

    cdef inline const Choice* menu(self, int32_t cell) noexcept:
        """The moves that may apply on a cell, up to one whose node is 0."""
        return <const Choice*> (self.pool.items.data + self.menus.data[cell])

    cdef inline const int32_t* branch(self, int32_t node) noexcept:
        """For a node above 0: the variable that it tests, then a node for each code."""
        return self.pool.items.data + node

    cdef inline const Leaf* leaf(self, int32_t node) noexcept:
        """For a node below 0."""
        return <const Leaf*> (self.pool.items.data - node)


cdef inline int64_t cost_of(const Leaf* leaf) noexcept:
    return <int64_t> leaf.cost_high << 32 | leaf.cost_low


cdef inline const Effect* effects_of(const Leaf* leaf) noexcept:
    return <const Effect*> (leaf + 1)
