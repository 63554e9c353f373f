cimport cython
from libc.stdint cimport int32_t

from planner.containers._types cimport word_t
from planner.containers._vectors cimport Ints, Longs, Vector, Words
from planner.machine._bitboards cimport lowest_bit

cdef enum:
    ANY_VALUE = -1
    NO_EFFECT = -1

cdef struct Term:  # What one operator says of one variable.
    int32_t variable
    int32_t allowed  # The offset in `sets` of the value indices that it may have before, or ANY_VALUE.
    int32_t effect  # Its value index afterwards, or NO_EFFECT.


@cython.final
cdef class Terms(Vector):
    cdef Term* data


@cython.final
cdef class OperatorTable:
    cdef readonly int32_t count
    cdef Ints sizes  # By variable.
    cdef Ints firsts  # By operator, where its terms start; and one more for the end.
    cdef Terms terms
    cdef Words sets
    cdef Longs costs
    cdef readonly list writers  # By variable: the operators that set it.

    cdef inline const Term* first_term(self, int32_t operator) noexcept nogil:
        return self.terms.data + self.firsts.data[operator]

    cdef inline bint allows(self, int32_t allowed, int32_t value_index) noexcept nogil:
        return allowed == ANY_VALUE or self.sets.data[allowed + (value_index >> 6)] >> (value_index & 63) & 1

    cdef inline int32_t next_allowed(self, const Term* term, int32_t value_index) noexcept nogil:
        """The first value index from this one on that a term allows, or else at least the variable's size."""
        cdef word_t rest
        while term.allowed != ANY_VALUE and value_index < self.sizes.data[term.variable]:
            rest = self.sets.data[term.allowed + (value_index >> 6)] >> (value_index & 63)
            if rest:
                return value_index + lowest_bit(rest)
            value_index = (value_index | 63) + 1
        return value_index
