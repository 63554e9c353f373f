"""Guidance for finding some plan. Unlike the bounds, it may exceed the true cost."""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from .bounds cimport Bound
from .buffers cimport Ints, Meter
from .goal cimport count_holding, pairs_of
from .variables cimport Layout


@cython.final
cdef class Shortfall(Bound):
    """A price for each fact that does not hold. At a high price, A* heads for the nearest one again and again."""

    cdef Layout layout
    cdef Ints wanted
    cdef int64_t count, price
    cdef Meter meter

    def __init__(self, Layout layout, dict facts, int64_t price, Meter meter):
        self.layout, self.count, self.price, self.meter = layout, len(facts), price, meter
        self.wanted = pairs_of(facts)

    cdef int64_t estimate(self, const uint64_t* state) except -1:
        self.meter.tick(self.wanted.size // 32)
        return (self.count - count_holding(self.wanted, self.layout, state)) * self.price
