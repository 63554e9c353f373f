"""A whole state, unpacked: the value of every ground variable, and the bitboards of some arrays.

States that follow each other in a search differ little, so loading one unpacks only what differs from the last.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._types cimport word_t
from planner.containers._vectors cimport Ints, Words, filled_ints, filled_longs
from planner.machine._bitboards cimport Bitboards, lowest_bit
from planner.machine._variables cimport ArrayVariable, Bits, Layout, Variables, entry, get_value_index


@cython.final
cdef class Valuation:
    """It starts out with the arrays' start values."""

    def __cinit__(self, Variables variables, boards):
        cdef const ArrayVariable* array
        cdef int64_t position
        cdef int32_t number
        self.variables, self.bitboards = variables, Bitboards(boards)
        self.now, self.loaded = filled_longs(variables.numbers.size, 0), filled_longs(variables.numbers.size, 0)
        self.boards, self.packed, self.owners = filled_ints(variables.arrays.size, -1), Words(), Ints()
        for number in range(variables.arrays.size):
            array = variables.arrays.data + number
            for position in range(array.start.size):
                self.now.data[array.offset + position] = entry(&array.start, position)
                self.loaded.data[array.offset + position] = entry(&array.start, position)
        for number, board in enumerate(boards):
            if board.array is not None:
                self.boards.data[board.array] = number
                self.bitboards.fill(number, &variables.arrays.data[board.array].start)

    cdef int load(self, Layout layout, const word_t* state) except -1 nogil:
        """The layout is whole, and the same each time."""
        cdef const Bits* bits
        cdef word_t changed
        cdef int32_t word, variable, ground_variable
        cdef int64_t value
        if self.packed.size == 0:
            self.find_owners(layout, state)
        for word in range(layout.words):
            changed = (state[word] ^ self.packed.data[word]) & layout.masks.data[word]
            self.packed.data[word] = state[word]
            while changed:
                variable = self.owners.data[64 * word + lowest_bit(changed)]
                bits, ground_variable = layout.bits + variable, self.variables.ground_variable_of(variable)
                changed &= ~(bits.mask << bits.shift)
                value = self.variables.decode(variable, get_value_index(bits, state))
                self.assign(self.variables.data[variable].array, ground_variable, value)
                self.loaded.data[ground_variable] = value
        return 0

    cdef int find_owners(self, Layout layout, const word_t* state) except -1 nogil:
        """It also makes every bit of the first state count as changed."""
        cdef const Bits* bits
        cdef word_t mask
        cdef int32_t word, variable
        self.owners.fill(64 * layout.words, -1)
        self.packed.resize(layout.words)
        for word in range(layout.words):
            self.packed.data[word] = ~state[word]
        for variable in range(layout.count):
            bits = layout.bits + variable
            mask = bits.mask << bits.shift
            while mask:
                self.owners.data[64 * bits.word + lowest_bit(mask)] = variable
                mask &= mask - 1
        return 0
