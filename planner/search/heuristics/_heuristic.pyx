"""Estimates of the cost from a state to the goal, and the ways to combine them. INFINITE_COST marks a dead end."""

cimport cython

from planner.containers._types cimport INFINITE_COST, MAX_COST, cost_t, word_t, words_of
from planner.containers._vectors cimport Objects
from planner.grounding._goal_test cimport GoalTest


cdef class Heuristic:
    """An evaluator: immutable tables, which it may share, and the scratch space to read them. This one says 0.

    A subclass that takes more than a few operations ticks its meter. One that has a meter or scratch space has its
    own `fork`.
    """

    def fork(self, meter):
        """An evaluator of the same tables, for another thread."""
        return self

    @property
    def is_incremental(self):
        """Whether it is far quicker, or says more, on a state that is like the last one."""
        return False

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
    cdef Objects parts

    def __init__(self, parts):
        self.parts = Objects([<Heuristic?> part for part in parts])

    def fork(self, meter):
        return type(self)([part.fork(meter) for part in self.parts.owned])

    @property
    def is_incremental(self):
        return any([part.is_incremental for part in self.parts.owned])


@cython.final
cdef class Max(_Combination):
    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef cost_t greatest = 0
        cdef Py_ssize_t part
        for part in range(self.parts.size):
            greatest = max(greatest, (<Heuristic> self.parts.data[part]).estimate(state))
            if greatest >= INFINITE_COST:
                break
        return greatest


@cython.final
cdef class GoalAware(Heuristic):
    """0 in a goal state, and at least `least_cost` in any other. That alone spares A* the last f-layer.

    The landmarks of a goal hold only in the first goal state of a plan, so `inner` may be wrong in the others.
    """

    cdef Heuristic inner
    cdef GoalTest goal
    cdef cost_t least_cost

    def __init__(self, Heuristic inner, GoalTest goal, cost_t least_cost):
        self.inner, self.goal, self.least_cost = inner, goal, min(least_cost, MAX_COST)

    def fork(self, meter):
        return GoalAware(self.inner.fork(meter), self.goal.fork(meter), self.least_cost)

    @property
    def is_incremental(self):
        return self.inner.is_incremental

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        return 0 if self.goal.holds(state) else max(self.least_cost, self.inner.estimate(state))


@cython.final
cdef class Sum(_Combination):
    """For heuristics that never count the same move."""

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef cost_t total = 0, value
        cdef Py_ssize_t part
        for part in range(self.parts.size):
            value = (<Heuristic> self.parts.data[part]).estimate(state)
            if value >= INFINITE_COST:
                return INFINITE_COST
            total = min(MAX_COST, total + value)
        return total
