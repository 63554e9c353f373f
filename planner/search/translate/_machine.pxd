cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.containers._vectors cimport Ints, Longs, Meter
from planner.search.translate._variables cimport Bits, Table, Variables

cdef enum:
    REFUSED = 0
    ACCEPTED = 1
    ASKS = 2

cdef struct Instruction:
    int32_t opcode
    int32_t result, left, right  # Registers.
    int32_t operand  # A table, a family, a count or an address.
    int32_t otherwise  # Where to go on if the result is undefined.


@cython.final
cdef class Machine:
    cdef Ints code, steps, codes, entries
    cdef Longs registers, tables, writes
    cdef object program
    cdef const unsigned char* present
    cdef int64_t rows, columns, directions
    cdef Variables variables
    cdef Meter meter
    cdef const Bits* bits
    cdef const uint64_t* state
    cdef int32_t asked, resume
    cdef int64_t answer
    cdef readonly int32_t count

    cdef int prepare(self) except -1
    cdef int run(self, int32_t address) except -1
    cdef int64_t step(self, int64_t cell, int64_t direction) noexcept

    cdef inline int32_t label(self, int32_t number) noexcept:
        return self.entries.data[4 * number]

    cdef inline int32_t enter(self, int32_t number) noexcept:
        """Loads an entry's arguments, and returns its address."""
        cdef const int32_t* entry = self.entries.data + 4 * number
        cdef int32_t position
        for position in range(entry[2], entry[3], 2):
            self.registers.data[self.entries.data[position]] = self.entries.data[position + 1]
        return entry[1]
