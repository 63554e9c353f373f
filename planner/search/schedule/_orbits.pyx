"""Picks one state from each *orbit*: the states that a group of symmetries maps to each other."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.control._meter cimport Meter
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport copy_state, state_id, word_t, words_of
from planner.containers._vectors cimport Longs
from planner.search.successors._generator cimport SuccessorGenerator, edge_at, target_of
from planner.invariants._symmetries cimport Symmetries
from planner.machine._variables cimport Bits, Layout, get_value_index, set_value_index

cdef enum:
    CHUNK_BITS = 8

cdef struct Chunk:  # Neighbouring variables, which are looked up together.
    Bits bits
    int64_t first_row


@cython.final
cdef class LeastImage(Symmetries):
    """The least of a state and its images under some permutations, after `objects` has sorted each.

    A table has a row for each value of each chunk, with the bits that it sets in all the images.
    """

    cdef Symmetries objects
    cdef Meter meter
    cdef Longs chunk_memory, table, images, least
    cdef int words, chunks

    def __init__(self, Layout layout, permutations, Symmetries objects, Meter meter):
        cdef Chunk* chunk
        self.objects, self.meter, self.words = objects, meter, layout.words
        self.chunk_memory, self.table = Longs(), Longs()
        self.images, self.least = Longs([0] * (len(permutations) * self.words)), Longs([0] * self.words)
        groups = _chunks(layout)
        self.chunks = len(groups)
        self.chunk_memory.resize(self.chunks * sizeof(Chunk) // 8)
        rows = 0
        for number, variables in enumerate(groups):
            chunk = <Chunk*> self.chunk_memory.data + <int> number
            chunk[0] = Chunk(layout.bits[<int32_t> variables[0]], rows)
            chunk.bits.mask = (1 << sum(_length(layout, variable) for variable in variables)) - 1
            rows += chunk.bits.mask + 1
        self.table.fill(rows * self.images.size, 0)
        for number, variables in enumerate(groups):
            for variable in variables:
                for image, (targets, indices) in enumerate(permutations):
                    chunk = <Chunk*> self.chunk_memory.data + <int> number
                    self.tabulate(chunk, layout.bits + <int32_t> variable, layout.bits + <int32_t> targets[variable],
                                  indices[variable], image)

    cdef int tabulate(
        self, const Chunk* chunk, const Bits* source, const Bits* target, dict indices, int image
    ) except -1:
        cdef uint64_t value
        cdef word_t* row
        for value in range(chunk.bits.mask + 1):
            row = <word_t*> self.table.data + (chunk.first_row + <int64_t> value) * self.images.size
            value_index = indices.get(value >> (source.shift - chunk.bits.shift) & source.mask, 0)
            set_value_index(target, row + image * self.words, value_index)
        return self.meter.tick(chunk.bits.mask)

    cdef const word_t* canonical(self, const word_t* state) except NULL nogil:
        cdef const Chunk* chunks = <const Chunk*> self.chunk_memory.data
        cdef word_t* images = <word_t*> self.images.data
        cdef word_t* least = <word_t*> self.least.data
        cdef const word_t* row
        cdef Py_ssize_t width = self.images.size, i, chunk, word
        for i in range(width):
            images[i] = 0
        for chunk in range(self.chunks):
            row = <word_t*> self.table.data + (chunks[chunk].first_row + get_value_index(&chunks[chunk].bits, state)) * width
            for i in range(width):
                images[i] |= row[i]
        copy_state(least, self.objects.canonical(state), self.words)
        for i in range(width // self.words):
            row = self.objects.canonical(images + i * self.words)
            word = 0
            while word < self.words - 1 and row[word] == least[word]:
                word += 1
            if row[word] < least[word]:
                copy_state(least, row, self.words)
        self.meter.tick(1 + self.chunks * width // 64)
        return least


cdef int _length(Layout layout, int32_t variable):
    return int(layout.bits[variable].mask).bit_length()


cdef list _chunks(Layout layout):
    cdef list chunks = []
    cdef int32_t variable
    cdef int word = -1, length = 0
    for variable in range(layout.count):
        if not layout.bits[variable].mask:
            continue
        if layout.bits[variable].word != word or length + _length(layout, variable) > CHUNK_BITS:
            chunks.append([])
            word, length = layout.bits[variable].word, 0
        chunks[len(chunks) - 1].append(variable)
        length += _length(layout, variable)
    return chunks


def share_of_orbits(
    SuccessorGenerator successors, bytes start, Symmetries before, Symmetries after, state_id states
):
    """Of the first states that breadth-first search tells apart with some symmetries, the share left with more."""
    cdef int words = successors.words
    cdef StateRegistry met = StateRegistry(words, words, successors.meter)  # The record is a state of the orbit.
    cdef StateRegistry left = StateRegistry(words, 0, successors.meter)
    cdef state_id id = 0
    cdef Py_ssize_t position
    _meet(met, left, before, after, words_of(start))
    with nogil:
        while id < met.size < states:
            successors.count = 0
            successors.expand(<word_t*> met.record(id))
            for position in range(successors.count):
                _meet(met, left, before, after, target_of(edge_at(successors, position)))
            successors.meter.tick(1 + 3 * successors.count)
            id += 1
    return left.size / <double> met.size


cdef int _meet(
    StateRegistry met, StateRegistry left, Symmetries before, Symmetries after, const word_t* state
) except -1 nogil:
    cdef state_id new = met.size
    if met.insert(before.canonical(state)) == new:
        copy_state(<word_t*> met.record(new), state, met.words)
        left.insert(after.canonical(state))
    return 0
