"""Canonical forms of states."""

cimport cython
from libc.stdint cimport int32_t, uint64_t

from planner.control._meter cimport Meter
from planner.containers._types cimport copy_state, word_t
from planner.containers._vectors cimport Ints, Longs
from planner.machine._variables cimport Bits, Layout, get_value_index, set_value_index


cdef class Symmetries:
    """States with the same canonical form have the same plans, up to a renaming of the moves."""

    cdef const word_t* canonical(self, const word_t* state) except NULL nogil:
        """The result is good until the next call."""
        return state


@cython.final
cdef class SortedObjects(Symmetries):
    """Sorts the objects of each class. An object is a list of variables, whose value indices must fit one word together."""

    cdef Layout layout
    cdef Meter meter
    cdef Ints classes  # For each: its number of objects, of variables in each, and then those variables.
    cdef Longs state, keys

    def __init__(self, Layout layout, classes, Meter meter):
        self.layout, self.meter, self.classes = layout, meter, Ints()
        self.state, self.keys = Longs([0] * layout.words), Longs([0] * max(map(len, classes)))
        for objects in classes:
            for number in (len(objects), len(objects[0]), *[v for variables in objects for v in variables]):
                self.classes.push(number)

    cdef const word_t* canonical(self, const word_t* state) except NULL nogil:
        cdef const int32_t* record = self.classes.data
        copy_state(<word_t*> self.state.data, state, self.layout.words)
        while record < self.classes.data + self.classes.size:
            self.sort(record[0], record[1], record + 2)
            record += 2 + record[0] * record[1]
        self.meter.tick(self.classes.size // 8)
        return <word_t*> self.state.data

    cdef inline void sort(self, int32_t count, int32_t width, const int32_t* variables) noexcept nogil:
        cdef word_t* state = <word_t*> self.state.data
        cdef uint64_t* keys = <uint64_t*> self.keys.data
        cdef const Bits* bits
        cdef uint64_t key
        cdef int32_t i, j
        for i in range(count):
            key = 0
            for j in range(width):
                bits = self.layout.bits + variables[i * width + j]
                key = key * bits.size + get_value_index(bits, state)
            j = i
            while j and keys[j - 1] > key:
                keys[j] = keys[j - 1]
                j -= 1
            keys[j] = key
        for i in range(count):
            key = keys[i]
            for j in range(width - 1, 0, -1):
                bits = self.layout.bits + variables[i * width + j]
                set_value_index(bits, state, key % bits.size)
                key //= bits.size
            set_value_index(self.layout.bits + variables[i * width], state, key)
