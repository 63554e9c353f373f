cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._types cimport word_t
from planner.containers._vectors cimport Ints, Longs, Words
from planner.machine._bitboards cimport Bitboards, Planes, flip
from planner.machine._overlay cimport Overlay
from planner.machine._variables cimport Layout, Variables


@cython.final
cdef class Valuation:
    cdef Variables variables
    cdef Bitboards bitboards
    cdef Ints boards  # By array: the number of its bitboard, or -1.
    cdef Longs now, loaded  # By ground variable: its value during a move, and before it.
    cdef Words packed  # The state that was loaded last.
    cdef Ints owners  # By bit of a packed state: its variable.

    cdef int load(self, Layout layout, const word_t* state) except -1 nogil
    cdef int find_owners(self, Layout layout, const word_t* state) except -1 nogil

    cdef inline void assign(self, int32_t array, int32_t ground_variable, int64_t value) noexcept nogil:
        cdef const Planes* planes
        if self.boards.data[array] >= 0:
            planes = self.bitboards.data + self.boards.data[array]
            flip(
                self.bitboards.words.data,
                planes,
                ground_variable - self.variables.arrays.data[array].offset,
                (self.now.data[ground_variable] - planes.low) ^ (value - planes.low),
            )
        self.now.data[ground_variable] = value

    cdef inline void undo(self, Overlay writes) noexcept nogil:
        cdef int32_t position, ground_variable
        for position in range(writes.size):
            ground_variable = writes.data[position].ground_variable
            self.assign(writes.data[position].array, ground_variable, self.loaded.data[ground_variable])
