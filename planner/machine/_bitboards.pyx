"""The bitboards of one machine."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._vectors cimport Vector, Words
from planner.machine._variables cimport Table, entry, table_of


@cython.final
cdef class Bitboards(Vector):
    """`boards` are `planner.machine.bytecode.Bitboard`s. Those of the map's own values are filled in here."""

    def __cinit__(self, boards):
        cdef Table table
        self.hold(&self.data, sizeof(Planes))
        self.words = Words(2 + max([board.end for board in boards], default=0) // 64)
        for number, board in enumerate(boards):
            self.data[self.append()] = Planes(board.start, board.stride, board.low, board.planes)
            if board.values is not None:
                table = table_of(board.values, 0)
                self.fill(number, &table)

    cdef void fill(self, int32_t number, const Table* values) noexcept:
        cdef int64_t position
        for position in range(values.size):
            flip(self.words.data, self.data + number, position, entry(values, position) - self.data[number].low)
