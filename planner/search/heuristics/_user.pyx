"""The heuristics that users write: a compiled expression, or a Python function."""

cimport cython
from libc.stdint cimport int64_t

from planner.control._meter cimport Meter
from planner.containers._types cimport MAX_COST, as_bytes, cost_t, word_t
from planner.search.heuristics._heuristic cimport Heuristic
from planner.machine._machine cimport ACCEPTED, Machine
from planner.machine._variables cimport Layout

cdef enum:
    WORK_PER_CALL = 500


cdef class UserHeuristic(Heuristic):
    """Its estimates lie between 0 and MAX_COST. It never marks a dead end, so no state is lost on its word."""

    cdef Layout layout
    cdef readonly bint was_negative

    cdef inline cost_t in_range(self, int64_t value) noexcept nogil:
        self.was_negative |= value < 0
        return max(0, min(value, MAX_COST))


@cython.final
cdef class ExpressionHeuristic(UserHeuristic):
    """The machine's answer times `factor`, over `divisor`. Where there is no answer, `undefined(state)` raises."""

    cdef Machine machine
    cdef int64_t factor, divisor
    cdef object undefined

    def __init__(self, Layout layout, Machine machine, int64_t factor, int64_t divisor, undefined):
        self.layout, self.machine, self.undefined = layout, machine, undefined
        self.factor, self.divisor = factor, divisor

    def fork(self, meter):
        return ExpressionHeuristic(self.layout, self.machine.fork(meter), self.factor, self.divisor, self.undefined)

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        self.machine.load(self.layout, state)
        if self.machine.run(self.machine.enter(0)) != ACCEPTED:
            with gil:
                self.undefined(as_bytes(state, self.layout.words))
        cdef int64_t value = self.in_range((self.machine.answer + self.divisor // 2) // self.divisor)
        return MAX_COST if value > MAX_COST // self.factor else value * self.factor


@cython.final
cdef class FunctionHeuristic(UserHeuristic):
    """`function` takes a packed state, and gives a whole number that fits a word."""

    cdef object function
    cdef Meter meter

    def __init__(self, Layout layout, function, Meter meter):
        self.layout, self.function, self.meter = layout, function, meter

    def fork(self, meter):
        return FunctionHeuristic(self.layout, self.function, meter)

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        self.meter.tick(WORK_PER_CALL)
        with gil:
            return self.in_range(self.function(as_bytes(state, self.layout.words)))
