"""Guidance for finding some plan. Unlike the bounds, it may exceed the true cost."""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.containers._vectors cimport Meter
from planner.search.translate._goal cimport Checklist
from planner.search.translate._variables cimport Layout


@cython.final
cdef class GoalCount(Heuristic):
    """A price for each fact that does not hold. At a high price, A* heads for the nearest one again and again."""

    cdef Checklist facts
    cdef int64_t count, price
    cdef Meter meter

    def __init__(self, Layout layout, dict facts, int64_t price, Meter meter):
        self.facts, self.count, self.price, self.meter = Checklist(layout, facts), len(facts), price, meter

    cdef int64_t estimate(self, const uint64_t* state) except -1:
        self.meter.tick(self.count // 16)
        return self.facts.misses(state, self.count) * self.price
