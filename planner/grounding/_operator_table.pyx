"""Operators in flat arrays, for the kernels that go through them many times."""

cimport cython
from libc.stdint cimport int32_t

from planner.control._meter cimport Meter
from planner.containers._vectors cimport Ints, Longs, Vector, Words


@cython.final
cdef class Terms(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(Term))


@cython.final
cdef class OperatorTable:
    """Each operator's terms are in the order of their variables."""

    def __init__(self, operators, sizes, Meter meter):
        cdef dict offsets = {}, conditions, effects
        cdef int32_t number
        cdef Term term
        self.count, self.sizes, self.firsts = len(operators), Ints(sizes), Ints([0])
        self.terms, self.sets, self.costs = Terms(), Words(), Longs()
        self.writers = [Ints() for _ in sizes]
        for number, (conditions, effects, cost, _) in enumerate(operators):
            for variable in sorted(conditions.keys() | effects.keys()):
                allowed = conditions.get(variable), (sizes[variable] + 63) // 64
                if allowed[0] is not None and allowed not in offsets:
                    offsets[allowed] = self.sets.size
                    for word in range(allowed[1]):
                        self.sets.data[self.sets.append()] = allowed[0] >> 64 * word & 0xFFFFFFFFFFFFFFFF
                term = Term(variable, offsets.get(allowed, ANY_VALUE), effects.get(variable, NO_EFFECT))
                self.terms.data[self.terms.append()] = term
                if variable in effects:
                    (<Ints> self.writers[variable]).push(number)
                meter.tick(6)
            self.firsts.push(self.terms.size)
            self.costs.push(cost)
