"""The state variables of a task, and how they are packed into words.

Each declaration of the rules is an *array variable*, with a *ground variable* for each index. Those that can change
are the task's *variables*. A variable's values are numbered from 0, and a state holds these *value indices*.
"""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint64_t

from planner.containers._types cimport as_bytes, words_of
from planner.containers._vectors cimport Ints, Longs, Vector, Words, claim, filled_ints, out_of_memory


cdef Table table_of(object values, int64_t low) except *:
    """A view of an `array`, which the caller must keep alive."""
    cdef size_t address = values.buffer_info()[0]
    return Table(<const void*> address, values.itemsize, low, len(values))


@cython.final
cdef class Tables(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(Table))


@cython.final
cdef class ArrayVariables(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(ArrayVariable))


@cython.final
cdef class BitsVector(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(Bits))


@cython.final
cdef class Variables(Vector):
    """`arrays` has, for each declaration, its start values, its first index and the range of its values.

    There are no variables until the translator adds them.
    """

    def __cinit__(self, arrays):
        cdef int64_t offset = 0
        cdef Table table
        self.hold(&self.data, sizeof(Variable))
        self.arrays, self.values, self.reachable = ArrayVariables(), Longs(), Ints()
        self.tables = [start for start, _, _ in arrays]
        for start, first_index, values in arrays:
            table = table_of(start, first_index)
            self.arrays.data[self.arrays.append()] = ArrayVariable(table, values.start, len(values), offset)
            offset += table.size
        if offset > INT32_MAX:
            out_of_memory()
        self.numbers = filled_ints(offset, NO_VARIABLE)

    @property
    def count(self):
        return self.size

    def add_array(self, int32_t array):
        """Makes every index of an array a variable that can have any of its values."""
        cdef int64_t position
        if self.arrays.data[array].size > 1:
            claim(self.arrays.data[array].start.size * sizeof(Variable))
            for position in range(self.arrays.data[array].start.size):
                self.add_variable(array, position)

    def add_changing_to(self, int32_t array, int64_t value):
        """For an array whose indices can change only to one value. Those that start with it are no variables."""
        cdef const Table* start = &self.arrays.data[array].start
        cdef int64_t position
        for position in range(start.size):
            if entry(start, position) != value:
                self.add(array, position, sorted([entry(start, position), value]), 2)

    def add(self, int32_t array, int64_t position, list values, int most_listed):
        """Adds a variable with some values, in rising order, or with all for None."""
        cdef Variable* variable = self.add_variable(array, position)
        cdef int64_t value
        if values is None or len(values) == variable.size:
            return
        if len(values) <= most_listed:
            variable.listed, variable.size = self.values.size, len(values)
            for value in values:
                self.values.push(value)
            return
        variable.flags = self.reachable.size
        for _ in range(variable.size):
            self.reachable.push(False)
        for value in values:
            self.reachable.data[variable.flags + value - variable.low] = True

    cdef Variable* add_variable(self, int32_t array, int64_t position) except NULL:
        cdef const ArrayVariable* members = self.arrays.data + array
        cdef Py_ssize_t number = self.append()
        self.numbers.data[members.offset + position] = number
        self.data[number] = Variable(members.low, members.start.low + position, array, members.size, -1, -1)
        return self.data + number

    def number(self, int32_t array, int64_t index):
        """The variable at an index of an array, or None."""
        cdef const ArrayVariable* members = self.arrays.data + array
        cdef int64_t position = index - members.start.low
        if 0 <= position < members.start.size and self.numbers.data[members.offset + position] >= 0:
            return self.numbers.data[members.offset + position]
        return None

    def identify(self, int32_t number):
        """A variable's array and index."""
        return self.data[number].array, self.data[number].index

    def domain_size(self, int32_t number):
        return self.data[number].size

    def is_listed(self, int32_t number):
        return self.data[number].listed >= 0

    def value_indices(self, int32_t number):
        """Those that may occur."""
        return [index for index in range(self.data[number].size) if self.is_reachable(number, index)]

    def count_values(self, int32_t number):
        """How many may occur."""
        cdef int32_t index, count = 0
        for index in range(self.data[number].size):
            count += self.is_reachable(number, index)
        return count

    def value(self, int32_t number, int32_t value_index):
        return self.decode(number, value_index)

    def value_index(self, int32_t number, int64_t value):
        return self.encode(number, value)

    def start_indices(self):
        cdef const Table* start
        cdef int32_t number
        indices = []
        for number in range(self.size):
            start = &self.arrays.data[self.data[number].array].start
            indices.append(self.encode(number, entry(start, self.data[number].index - start.low)))
        return indices


@cython.final
cdef class Layout:
    """Where each variable's bits lie. None crosses a word.

    With `kept`, the other variables are forgotten, and so are the words that held nothing else. The bits of
    the kept ones do not move within their word, so that projecting a state takes only masks.
    """

    def __init__(self, Variables variables, kept=None):
        cdef int32_t number
        cdef int word = 0, shift = 0, length
        cdef Bits* bits
        kept = None if kept is None else set(kept)
        self.count = variables.size
        self.whole = kept is None
        self.places, self.masks, self.sources = BitsVector(), Words(1), Ints([0])
        self.places.resize(1 + self.count)
        self.bits = self.places.data + 1
        self.bits[NO_VARIABLE] = Bits(0, 0, 0, False, 0)
        for number in range(self.count):
            bits = self.bits + number
            bits[0] = Bits(0, 0, 0, self.whole or number in kept, variables.data[number].size)
            length = 0
            while <int64_t> 1 << length < bits.size:
                length += 1
            if shift + length > 64:
                word, shift = word + 1, 0
            if bits.kept and length:
                if self.sources.data[self.sources.size - 1] != word:
                    self.sources.push(word)
                    self.masks.data[self.masks.append()] = 0
                bits.mask, bits.word, bits.shift = (<uint64_t> 1 << length) - 1, self.sources.size - 1, shift
                self.masks.data[bits.word] |= bits.mask << shift
                self.width += length
            shift += length
        self.words = self.sources.size

    def keeps(self, int32_t variable):
        return bool(self.bits[variable].kept)

    def pack(self, indices):
        cdef Words state = Words(self.words)
        cdef int32_t number
        for number in range(self.count):
            set_value_index(self.bits + number, state.data, indices[number])
        return as_bytes(state.data, self.words)

    def unpack(self, bytes state):
        return [get_value_index(self.bits + number, words_of(state)) for number in range(self.count)]
