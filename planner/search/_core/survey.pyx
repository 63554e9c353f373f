"""What an agent can get to, cheapest first."""

cimport cython
from libc.stdint cimport int32_t, uint64_t

from .best_first cimport cost_to
from .buffers cimport Ints
from .narrow cimport Narrow
from .spaces cimport Edge, Space, add_edge, edge_at, target_of
from .variables cimport Bits, get


@cython.final
cdef class Thrifty(Space):
    """Another space, without the moves that lower one of some variables."""

    cdef Space inner
    cdef Ints frozen

    def __init__(self, Space inner, frozen):
        super().__init__(inner.goal, inner.meter)
        self.inner, self.frozen = inner, Ints(frozen)

    cdef int expand(self, const uint64_t* state) except -1:
        cdef const Bits* bits
        cdef Edge* edge
        cdef Py_ssize_t i, position
        self.inner.count = 0
        self.inner.expand(state)
        for i in range(self.inner.count):
            edge = edge_at(self.inner, i)
            for position in range(self.frozen.size):
                bits = self.layout.bits + self.frozen.data[position]
                if get(bits, target_of(edge)) < get(bits, state):
                    break
            else:
                add_edge(self, target_of(edge), edge[0])
        return 0


@cython.final
cdef class Survey(Narrow):
    """A narrow uniform-cost search that lists the states it admits."""

    cdef Ints admitted

    def __cinit__(self):
        self.admitted = Ints()

    cdef int admits(self, int32_t number) except -1:
        if not Narrow.admits(self, number):
            return False
        self.admitted.push(number)
        return True

    def reached(self):
        """The number, the agent's cell and the cost of each admitted state, cheapest first."""
        cdef int32_t number
        return [
            (number, get(self.space.layout.bits, self.store.state(number)), cost_to(self, number))
            for number in self.admitted.data[:self.admitted.size]
        ]
