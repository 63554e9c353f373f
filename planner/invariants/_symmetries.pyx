"""Canonical forms: one state for each *orbit*, the states that a group of symmetries maps to each other."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.containers._types cimport copy_state, word_t
from planner.containers._vectors cimport Ints, Vector, Words
from planner.control._meter cimport Meter
from planner.machine._variables cimport Bits, Layout, get_value_index, set_value_index

cdef enum:
    CHUNK_BITS = 8

cdef struct Chunk:  # Neighbouring variables, which are looked up together.
    Bits bits
    int64_t first_row


cdef class Symmetries:
    """States with the same canonical form have the same plans, up to a renaming of the moves."""

    cdef const word_t* canonical(self, const word_t* state) except NULL nogil:
        """The result is good until the next call."""
        return state

    def fork(self, Meter meter):
        """The same symmetries with scratch space of their own, for another thread."""
        return self


@cython.final
cdef class SortedObjects(Symmetries):
    """Sorts the objects of each class. An object is a list of variables, whose values must fit one word together."""

    cdef Layout layout
    cdef object classes
    cdef Meter meter
    cdef Ints records  # For each class: its number of objects, of variables in each, and then those variables.
    cdef Words state, keys

    def __init__(self, Layout layout, classes, Meter meter):
        self.layout, self.classes, self.meter, self.records = layout, classes, meter, Ints()
        self.state, self.keys = Words(layout.words), Words(max(map(len, classes)))
        for objects in classes:
            for number in (len(objects), len(objects[0]), *[v for variables in objects for v in variables]):
                self.records.push(number)

    def fork(self, Meter meter):
        return SortedObjects(self.layout, self.classes, meter)

    cdef const word_t* canonical(self, const word_t* state) except NULL nogil:
        cdef const int32_t* record = self.records.data
        copy_state(self.state.data, state, self.layout.words)
        while record < self.records.data + self.records.size:
            self.sort(record[0], record[1], record + 2)
            record += 2 + record[0] * record[1]
        self.meter.tick(self.records.size // 8)
        return self.state.data

    cdef inline void sort(self, int32_t count, int32_t width, const int32_t* variables) noexcept nogil:
        """Insertion sort, on keys that have an object's value indices as their digits."""
        cdef word_t* state = self.state.data
        cdef uint64_t* keys = self.keys.data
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


@cython.final
cdef class Chunks(Vector):
    cdef Chunk* data

    def __cinit__(self):
        self.hold(&self.data, sizeof(Chunk))


@cython.final
cdef class ImageTable:
    """For some permutations of the facts: a row for each value of each chunk, with the bits it sets in all images."""

    cdef Chunks chunks
    cdef Words rows
    cdef int words  # Of a state.
    cdef Py_ssize_t width  # Of a row.

    def __init__(self, Layout layout, permutations, Meter meter):
        cdef Chunk chunk
        cdef int64_t rows = 0
        cdef int number
        self.chunks, self.words, self.width = Chunks(), layout.words, len(permutations) * layout.words
        groups = _neighbours(layout)
        for variables in groups:
            chunk = Chunk(layout.bits[<int32_t> variables[0]], rows)
            chunk.bits.mask = (1 << sum([_length(layout, variable) for variable in variables])) - 1
            self.chunks.data[self.chunks.append()] = chunk
            rows += chunk.bits.mask + 1
        self.rows = Words(rows * self.width)
        for number, variables in enumerate(groups):
            for variable in variables:
                for image, (targets, values) in enumerate(permutations):
                    self.tabulate(number, layout, variable, targets[variable], values[variable], image)
                    meter.tick(self.chunks.data[number].bits.mask)

    cdef int tabulate(
        self, int number, Layout layout, int32_t source, int32_t target, dict values, int image
    ) except -1:
        cdef const Chunk* chunk = self.chunks.data + number
        cdef const Bits* bits = layout.bits + source
        cdef word_t* row = self.rows.data + chunk.first_row * self.width + image * self.words
        cdef uint64_t value
        for value in range(chunk.bits.mask + 1):
            value_index = values.get(value >> (bits.shift - chunk.bits.shift) & bits.mask, 0)
            set_value_index(layout.bits + target, row + value * self.width, value_index)
        return 0


@cython.final
cdef class LeastImage(Symmetries):
    """The least of a state and its images, after `objects` has sorted each."""

    cdef ImageTable table
    cdef Symmetries objects
    cdef Meter meter
    cdef Words images, least

    def __init__(self, ImageTable table, Symmetries objects, Meter meter):
        self.table, self.objects, self.meter = table, objects, meter
        self.images, self.least = Words(table.width), Words(table.words)

    def fork(self, Meter meter):
        return LeastImage(self.table, self.objects.fork(meter), meter)

    cdef const word_t* canonical(self, const word_t* state) except NULL nogil:
        cdef const Chunk* chunks = self.table.chunks.data
        cdef word_t* images = self.images.data
        cdef word_t* least = self.least.data
        cdef const word_t* row
        cdef Py_ssize_t width = self.table.width, words = self.table.words, i, chunk, word
        for i in range(width):
            images[i] = 0
        for chunk in range(self.table.chunks.size):
            row = self.table.rows.data + (chunks[chunk].first_row + get_value_index(&chunks[chunk].bits, state)) * width
            for i in range(width):
                images[i] |= row[i]
        copy_state(least, self.objects.canonical(state), words)
        for i in range(width // words):
            row = self.objects.canonical(images + i * words)
            word = 0
            while word < words - 1 and row[word] == least[word]:
                word += 1
            if row[word] < least[word]:
                copy_state(least, row, words)
        self.meter.tick(1 + self.table.chunks.size * width // 64)
        return least


cdef int _length(Layout layout, int32_t variable):
    return int(layout.bits[variable].mask).bit_length()


cdef list _neighbours(Layout layout):
    """The variables of each chunk."""
    cdef list groups = []
    cdef int32_t variable
    cdef int word = -1, length = 0
    for variable in range(layout.count):
        if not layout.bits[variable].mask:
            continue
        if layout.bits[variable].word != word or length + _length(layout, variable) > CHUNK_BITS:
            groups.append([])
            word, length = layout.bits[variable].word, 0
        groups[len(groups) - 1].append(variable)
        length += _length(layout, variable)
    return groups
