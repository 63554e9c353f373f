"""Moves whose costs are counted in a finer unit, so that fractional estimates can be added to them."""

cimport cython
from libc.stdint cimport int64_t

from planner.containers._types cimport MAX_COST, word_t
from planner.successors._generator cimport Edge, SuccessorGenerator, add_edge, edge_at, target_of


@cython.final
cdef class ScaledCosts(SuccessorGenerator):
    cdef SuccessorGenerator moves
    cdef int64_t scale

    def __init__(self, SuccessorGenerator moves, int64_t scale):
        super().__init__(moves.layout, moves.goal, moves.meter)
        self.moves, self.scale = moves, scale

    def fork(self, meter):
        return ScaledCosts(self.moves.fork(meter), self.scale)

    cdef int expand(self, const word_t* state) except -1 nogil:
        cdef Edge* edge
        cdef Py_ssize_t position
        self.moves.count = 0
        self.moves.expand(state)
        for position in range(self.moves.count):
            edge = edge_at(self.moves, position)
            edge.cost = min(edge.cost, MAX_COST // self.scale) * self.scale
            add_edge(self, target_of(edge), edge[0])
        return 0
