"""Looks for a plan within one f-layer, depth first and with the fewest successors first."""

cimport cython
from libc.stdint cimport INT32_MAX

from planner.containers._types cimport cost_t, state_id
from planner.search.algorithms._best_first cimport BestFirst, node_of
from planner.search.algorithms._search cimport Observer
from planner.search.heuristics._heuristic cimport Heuristic
from planner.successors._generator cimport SuccessorGenerator


@cython.final
cdef class PlateauSearch(BestFirst):
    """Takes only states whose total is at most `bound`. Among the lowest estimates, it takes the state with the fewest
    ways on, which would be the hardest to come back to. That is Warnsdorff's rule for the knight's tour.
    """

    def __init__(
        self, SuccessorGenerator successors, Heuristic heuristic, bytes start, cost_t bound, Observer observer=None
    ):
        super().__init__(successors, heuristic, start, None, observer)
        self.cutoff = bound + 1

    cdef int enqueue(self, state_id id) except -1 nogil:
        cdef cost_t estimate = node_of(self, id).estimate
        if <cost_t> node_of(self, id).cost + estimate >= self.cutoff:
            return 0
        cdef Py_ssize_t in_hand = self.successors.count
        self.successors.expand(self.state_of(id))
        cdef Py_ssize_t degree = self.successors.count - in_hand
        self.successors.count = in_hand
        self.meter.tick(1 + degree)
        return self.queue.push(estimate, min(degree, INT32_MAX), id)
