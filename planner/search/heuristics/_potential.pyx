"""A potential heuristic: a weighted sum over the facts that hold."""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t

from planner.control._meter cimport Meter
from planner.containers._types cimport MAX_COST, cost_t, word_t
from planner.search.heuristics._heuristic cimport Heuristic
from planner.grounding._goal_test cimport WeightedSum


@cython.final
cdef class Potential(Heuristic):
    """h = ceil(price * max(0, sum - allowed) / amount), where no move takes `amount` off the sum for under `price`."""

    cdef WeightedSum weights
    cdef int64_t allowed, amount
    cdef cost_t price
    cdef Meter meter

    def __init__(self, WeightedSum weights, Meter meter, int64_t allowed=0, int64_t amount=1, cost_t price=1):
        self.weights, self.meter = weights, meter
        self.allowed, self.amount, self.price = allowed, amount, price

    def fork(self, meter):
        return Potential(self.weights, meter, self.allowed, self.amount, self.price)

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef int64_t excess = max(0, self.weights.up_to(state, INT64_MAX) - self.allowed)
        self.meter.tick(self.weights.terms.size // 32)
        return min(MAX_COST, (excess * self.price + self.amount - 1) // self.amount)
