"""The goal count, which guides the search for some plan. Unlike the other heuristics, it is not admissible."""

cimport cython
from libc.stdint cimport INT64_MAX

from planner.search.containers._meter cimport Meter
from planner.search.containers._types cimport cost_t, word_t
from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.translate._goal_test cimport WeightedSum
from planner.search.translate._variables cimport Layout


@cython.final
cdef class GoalCount(Heuristic):
    """A price for each code that falls short of the goal. At a high one, A* heads for the nearest missing fact."""

    cdef WeightedSum prices
    cdef Meter meter

    def __init__(self, Layout layout, dict prices, Meter meter):
        self.prices, self.meter = WeightedSum(layout, prices), meter

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        self.meter.tick(self.prices.terms.size // 32)
        return self.prices.up_to(state, INT64_MAX)
