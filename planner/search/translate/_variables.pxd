cimport cython
from libc.stdint cimport int8_t, int32_t, int64_t, uint64_t

from planner.search.containers._vectors cimport Ints, Longs

cdef struct Table:
    const void* items
    int64_t width, low, size

cdef struct Family:  # One declaration of the rules: a `var`, a cell field or an attribute.
    Table start
    int64_t low, size  # Of its declared values.
    int32_t* numbers  # By index: the variable, or -1 where the value never changes.

cdef struct Variable:
    int64_t low  # Code 0 stands for this, unless the values are listed.
    int64_t index
    int32_t family, size
    int32_t listed, room  # Where in `Variables.values` they are listed, or -1.

cdef struct Bits:
    uint64_t mask  # Before shifting.
    int32_t word, shift
    int32_t kept, size


@cython.final
cdef class Variables:
    cdef Longs memory, family_memory, values
    cdef list owned
    cdef readonly int32_t count

    cdef int32_t add(self, int32_t family, int64_t index, int64_t low, int32_t size) except -1
    cdef int widen(self, int32_t family, int64_t index) except -1
    cdef int allow(self, int32_t family, int64_t index, int64_t value) except -1

    cdef inline Variable* at(self, int32_t number) noexcept:
        return <Variable*> self.memory.data + number

    cdef inline Family* family(self, int32_t number) noexcept:
        return <Family*> self.family_memory.data + number

    cdef inline int64_t decode(self, int32_t number, int32_t code) noexcept:
        cdef Variable* variable = self.at(number)
        return variable.low + code if variable.listed < 0 else self.values.data[variable.listed + code]

    cdef inline int32_t encode(self, int32_t number, int64_t value) noexcept:
        """The code of a value, or -1 if the variable never has it."""
        cdef Variable* variable = self.at(number)
        cdef int32_t code
        if variable.listed < 0:
            return value - variable.low if 0 <= value - variable.low < variable.size else -1
        for code in range(variable.size):
            if self.values.data[variable.listed + code] == value:
                return code
        return -1


@cython.final
cdef class Layout:
    cdef Longs memory, masks
    cdef Ints sources
    cdef Bits* bits
    cdef readonly int words, width, count
    cdef readonly bint whole

    cdef inline void project(self, const uint64_t* state, uint64_t* projected) noexcept:
        cdef int word
        for word in range(self.words):
            projected[word] = state[self.sources.data[word]] & self.masks.data[word]


cdef Table table_of(object values, int64_t low) except *


cdef inline int64_t entry(const Table* table, int64_t position) noexcept:
    if table.width == 1:
        return (<const int8_t*> table.items)[position]
    if table.width == 4:
        return (<const int32_t*> table.items)[position]
    return (<const int64_t*> table.items)[position]


cdef inline int32_t get(const Bits* bits, const uint64_t* state) noexcept:
    return (state[bits.word] >> bits.shift) & bits.mask


cdef inline void put(const Bits* bits, uint64_t* state, uint64_t code) noexcept:
    """Does nothing to a variable that the layout has forgotten."""
    state[bits.word] = (state[bits.word] & ~(bits.mask << bits.shift)) | ((code & bits.mask) << bits.shift)
