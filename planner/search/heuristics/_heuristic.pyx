"""Estimates of the cost from a state to the goal, and the ways to combine them. INFINITE_COST marks a dead end."""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport int64_t

from planner.containers._types cimport INFINITE_COST, MAX_COST, cost_t, word_t, words_of
from planner.containers._vectors cimport Longs
from planner.grounding._goal_test cimport GoalTest


cdef class Heuristic:
    """The one that knows nothing. A subclass that takes more than a few operations ticks its meter."""

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        return 0

    def at(self, bytes state):
        """The estimate for a state, or None for a dead end."""
        cdef cost_t value = self.estimate(words_of(state))
        return value if value < INFINITE_COST else None


@cython.final
cdef class Unsolvable(Heuristic):
    """For a task that has been shown to have no plan."""

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        return INFINITE_COST


cdef class _Combination(Heuristic):
    cdef tuple parts
    cdef Longs pointers  # To the same, for use without the GIL.

    def __init__(self, parts):
        cdef Heuristic part
        self.parts, self.pointers = tuple(parts), Longs()
        for part in self.parts:
            self.pointers.push(<int64_t> <size_t> <PyObject*> part)


cdef inline cost_t _estimate_of(_Combination combination, Py_ssize_t part, const word_t* state) except -1 nogil:
    return (<Heuristic> <PyObject*> <size_t> combination.pointers.data[part]).estimate(state)


@cython.final
cdef class Max(_Combination):
    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef cost_t greatest = 0
        cdef Py_ssize_t part
        for part in range(self.pointers.size):
            greatest = max(greatest, _estimate_of(self, part, state))
            if greatest >= INFINITE_COST:
                break
        return greatest


@cython.final
cdef class GoalAware(Heuristic):
    """0 in a goal state, and at least `least_cost` in a state that lacks a fact of the goal.

    The landmarks of a goal hold only in the first goal state of a plan, so `inner` may be wrong in the others.
    """

    cdef Heuristic inner
    cdef GoalTest goal
    cdef cost_t least_cost

    def __init__(self, Heuristic inner, GoalTest goal, cost_t least_cost):
        self.inner, self.goal, self.least_cost = inner, goal, min(least_cost, MAX_COST)

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        if not self.goal.facts_hold(state):
            return max(self.least_cost, self.inner.estimate(state))
        return 0 if self.goal.rest is None else self.inner.estimate(state)


@cython.final
cdef class Sum(_Combination):
    """For heuristics that never count the same move."""

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef cost_t total = 0, value
        cdef Py_ssize_t part
        for part in range(self.pointers.size):
            value = _estimate_of(self, part, state)
            if value >= INFINITE_COST:
                return INFINITE_COST
            total = min(MAX_COST, total + value)
        return total
