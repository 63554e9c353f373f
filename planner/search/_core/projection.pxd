cimport cython
from libc.stdint cimport int32_t, uint64_t

from .bounds cimport Bound
from .buffers cimport Ints, Longs
from .goal cimport Goal
from .spaces cimport Space
from .store cimport Store


@cython.final
cdef class Projection(Bound):
    cdef Space space
    cdef Store store
    cdef Longs scratch, costs, remaining
    cdef Ints sources, leaves  # By edge, like `costs`.
    cdef Ints latest, earlier  # The edges into each state, as a linked list.

    cdef Longs distances(self, Goal goal)

    cdef inline int32_t locate(self, const uint64_t* state) noexcept:
        """The number of a whole state's projection, or -1."""
        self.space.project(state, <uint64_t*> self.scratch.data)
        return self.store.find(<uint64_t*> self.scratch.data)
