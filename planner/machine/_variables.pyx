"""The state variables of a task, and how they are packed into words.

Each index of each declaration has a *ground variable*. A ground variable whose value can change is a *variable*, and its values
are numbered from 0 by their *value indices*.
"""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint64_t

from planner.containers._types cimport as_bytes, word_t, words_of
from planner.containers._vectors cimport Ints, Longs, claim, out_of_memory


cdef Table table_of(object values, int64_t low) except *:
    """A view of an `array`, which the caller must keep alive."""
    cdef size_t address = values.buffer_info()[0]
    return Table(<const void*> address, values.itemsize, low, len(values))


@cython.final
cdef class Variables:
    """`arrays` has, for each declaration, its start values, its first index and the range of its values.

    There are no variables until the translator adds them.
    """

    def __init__(self, arrays):
        cdef int64_t ground_variables = 0
        self.memory, self.array_memory, self.values = Longs(), Longs(), Longs()
        self.numbers, self.reachable = Ints(), Ints()
        self.tables = [start for start, _, _ in arrays]
        self.array_memory.resize(len(arrays) * sizeof(ArrayVariable) // 8)
        for number, (start, first_index, values) in enumerate(arrays):
            self.array(number)[0] = ArrayVariable(table_of(start, first_index), values.start, len(values), ground_variables)
            ground_variables += len(start)
        if ground_variables > INT32_MAX:
            out_of_memory()
        self.numbers.fill(ground_variables, NO_VARIABLE)

    def add_array(self, int32_t array):
        """Makes every index of an array a variable that can have any of its values."""
        cdef int64_t position
        claim(self.array(array).start.size * sizeof(Variable))
        for position in range(self.array(array).start.size if self.array(array).size > 1 else 0):
            self.append(array, position)

    def add(self, int32_t array, int64_t position, list values, int most_listed):
        """Adds a variable with some values, in rising order, or with all for None."""
        cdef Variable* variable = self.append(array, position)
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

    cdef Variable* append(self, int32_t array, int64_t position) except NULL:
        cdef const ArrayVariable* members = self.array(array)
        self.numbers.data[members.offset + position] = self.count
        self.count += 1
        self.memory.resize(self.count * sizeof(Variable) // 8)
        self.at(self.count - 1)[0] = Variable(members.low, members.start.low + position, array, members.size, -1, -1)
        return self.at(self.count - 1)

    def number(self, int32_t array, int64_t index):
        """The variable at an index of an array, or None."""
        cdef const ArrayVariable* members = self.array(array)
        cdef int64_t position = index - members.start.low
        if 0 <= position < members.start.size and self.numbers.data[members.offset + position] >= 0:
            return self.numbers.data[members.offset + position]
        return None

    def identify(self, int32_t number):
        """A variable's array and index."""
        return self.at(number).array, self.at(number).index

    def size(self, int32_t number):
        return self.at(number).size

    def has_every_value(self, int32_t number):
        return self.at(number).listed < 0 and self.at(number).flags < 0

    def value_indices(self, int32_t number):
        """Those that may occur."""
        return [value_index for value_index in range(self.at(number).size) if self.is_reachable(number, value_index)]

    def value(self, int32_t number, int32_t value_index):
        return self.decode(number, value_index)

    def value_index(self, int32_t number, int64_t value):
        return self.encode(number, value)

    def start_indices(self):
        cdef const ArrayVariable* array
        cdef int32_t number
        indices = []
        for number in range(self.count):
            array = self.array(self.at(number).array)
            indices.append(self.encode(number, entry(&array.start, self.at(number).index - array.start.low)))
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
        self.count = variables.count
        self.whole = kept is None
        self.memory, self.masks, self.sources = Longs(), Longs([0]), Ints([0])
        self.memory.fill((1 + self.count) * sizeof(Bits) // 8, 0)
        self.bits = <Bits*> self.memory.data + 1
        for number in range(self.count):
            bits = self.bits + number
            bits.kept, bits.size = self.whole or number in kept, variables.at(number).size
            length = 0
            while <int64_t> 1 << length < bits.size:
                length += 1
            if shift + length > 64:
                word, shift = word + 1, 0
            if bits.kept and length:
                if self.sources.data[self.sources.size - 1] != word:
                    self.sources.push(word)
                    self.masks.push(0)
                bits.mask, bits.word, bits.shift = (<uint64_t> 1 << length) - 1, self.sources.size - 1, shift
                self.masks.data[bits.word] |= bits.mask << shift
                self.width += length
            shift += length
        self.words = self.sources.size

    def keeps(self, int32_t variable):
        return bool(self.bits[variable].kept)

    def pack(self, indices):
        cdef Longs state = Longs()
        cdef int32_t number
        state.fill(self.words, 0)
        for number in range(self.count):
            set_value_index(self.bits + number, <word_t*> state.data, indices[number])
        return as_bytes(<word_t*> state.data, self.words)

    def unpack(self, bytes state):
        return [get_value_index(self.bits + number, words_of(state)) for number in range(self.count)]
