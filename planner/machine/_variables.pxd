cimport cython
from libc.stdint cimport int8_t, int32_t, int64_t, uint64_t

from planner.containers._types cimport word_t
from planner.containers._vectors cimport Ints, Longs, Vector, Words

cdef enum:
    NO_VARIABLE = -1

cdef struct Table:  # A view of an `array`.
    const void* items
    int64_t width  # Bytes an item.
    int64_t low, size  # Of its indices.

cdef struct ArrayVariable:  # One declaration of the rules: a `var`, a cell field or an attribute.
    Table start  # The value of each index in the start state.
    int64_t low, size  # Of its declared values.
    int64_t offset  # The ground variable of its first index.

cdef struct Variable:
    int64_t low  # Value index 0 stands for this, unless the values are listed.
    int64_t index
    int32_t array, size
    int32_t listed  # Where in `Variables.values` they are listed, or -1.
    int32_t flags  # Where in `Variables.reachable` each value index has a flag, or -1 if all are reachable.

cdef struct Bits:  # A variable's place in a packed state.
    uint64_t mask  # Before shifting. 0 if it is not kept.
    int32_t word, shift
    int32_t kept, size


@cython.final
cdef class Tables(Vector):
    cdef Table* data


@cython.final
cdef class ArrayVariables(Vector):
    cdef ArrayVariable* data


@cython.final
cdef class BitsVector(Vector):
    cdef Bits* data


@cython.final
cdef class Variables(Vector):
    cdef Variable* data
    cdef ArrayVariables arrays
    cdef Longs values
    cdef Ints numbers  # By ground variable: its variable, or NO_VARIABLE where the value never changes.
    cdef Ints reachable
    cdef list tables  # Keeps alive what the arrays look at.

    cdef Variable* add_variable(self, int32_t array, int64_t position) except NULL

    cdef inline int64_t ground_variable_of(self, int32_t number) noexcept nogil:
        cdef const ArrayVariable* array = self.arrays.data + self.data[number].array
        return array.offset + self.data[number].index - array.start.low

    cdef inline bint is_reachable(self, int32_t number, int32_t value_index) noexcept nogil:
        return self.data[number].flags < 0 or self.reachable.data[self.data[number].flags + value_index]

    cdef inline int64_t decode(self, int32_t number, int32_t value_index) noexcept nogil:
        cdef const Variable* variable = self.data + number
        return variable.low + value_index if variable.listed < 0 else self.values.data[variable.listed + value_index]

    cdef inline int32_t encode(self, int32_t number, int64_t value) noexcept nogil:
        """The value index of a value, or -1 if the variable never has it."""
        cdef const Variable* variable = self.data + number
        cdef int32_t value_index
        if variable.listed < 0:
            return value - variable.low if 0 <= value - variable.low < variable.size else -1
        for value_index in range(variable.size):
            if self.values.data[variable.listed + value_index] == value:
                return value_index
        return -1


@cython.final
cdef class Layout:
    cdef BitsVector places
    cdef Words masks  # By word: the bits that are kept.
    cdef Ints sources  # By word: which word of a whole state it comes from.
    cdef Bits* bits  # By variable. NO_VARIABLE has an entry too, and is never kept.
    cdef readonly int words, width, count
    cdef readonly bint whole

    cdef inline void project(self, const word_t* state, word_t* projected) noexcept nogil:
        cdef int word
        for word in range(self.words):
            projected[word] = state[self.sources.data[word]] & self.masks.data[word]


cdef Table table_of(object values, int64_t low) except *


cdef inline int64_t entry(const Table* table, int64_t position) noexcept nogil:
    if table.width == 1:
        return (<const int8_t*> table.items)[position]
    if table.width == 4:
        return (<const int32_t*> table.items)[position]
    return (<const int64_t*> table.items)[position]


cdef inline int32_t get_value_index(const Bits* bits, const word_t* state) noexcept nogil:
    return (state[bits.word] >> bits.shift) & bits.mask


cdef inline void set_value_index(const Bits* bits, word_t* state, uint64_t value_index) noexcept nogil:
    """Does nothing to a variable that the layout has forgotten."""
    state[bits.word] = (state[bits.word] & ~(bits.mask << bits.shift)) | ((value_index & bits.mask) << bits.shift)
