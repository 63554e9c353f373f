"""The state variables of a task, and how they are packed into words.

A variable's values are numbered from 0 by their *codes*. Variable 0 is the agent's cell.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.containers._vectors cimport Ints, Longs, claim

cdef int32_t MOST_LISTED = 64  # Encoding goes through the list, so a longer one gives way to the whole range.


cdef Table table_of(object values, int64_t low) except *:
    """A view of an `array`, which the caller must keep alive."""
    cdef size_t address = values.buffer_info()[0]
    return Table(<const void*> address, values.itemsize, low, len(values))


@cython.final
cdef class Variables:
    def __init__(self):
        self.memory, self.family_memory, self.values = Longs(), Longs(), Longs()
        self.owned = []

    def declare(self, start, int64_t first_index, values):
        """Adds a family, with the start value of each index and the range of all values.

        An index becomes a variable only when grounding finds a move that changes it, or by `widen_all`.
        """
        cdef int32_t family = len(self.owned)
        cdef Ints numbers = Ints()
        numbers.fill(len(start), -1)
        self.owned.append((start, numbers))
        self.family_memory.resize((family + 1) * sizeof(Family) // 8)
        self.family(family)[0] = Family(table_of(start, first_index), values.start, len(values), numbers.data)

    def widen_all(self, int32_t family):
        """Makes every index of a family a variable that can have any of its values."""
        cdef int64_t position
        claim(self.family(family).start.size * sizeof(Variable))
        for position in range(self.family(family).start.size):
            self.widen(family, self.family(family).start.low + position)

    cdef int widen(self, int32_t family, int64_t index) except -1:
        cdef Family* members = self.family(family)
        cdef int32_t number = members.numbers[index - members.start.low]
        if number < 0:
            return self.add(family, index, members.low, members.size)
        self.at(number)[0] = Variable(members.low, index, family, members.size, -1, 0)
        return number

    cdef int32_t add(self, int32_t family, int64_t index, int64_t low, int32_t size) except -1:
        cdef int32_t number = self.count
        self.memory.resize((number + 1) * sizeof(Variable) // 8)
        self.at(number)[0] = Variable(low, index, family, size, -1, 0)
        self.family(family).numbers[index - self.family(family).start.low] = number
        self.count += 1
        return number

    cdef int allow(self, int32_t family, int64_t index, int64_t value) except -1:
        """Records that an index can come to hold a value. True if that is news."""
        cdef Family* members = self.family(family)
        cdef int32_t code, moved, number = members.numbers[index - members.start.low]
        cdef int64_t start = entry(&members.start, index - members.start.low)
        if value == start or (number >= 0 and self.encode(number, value) >= 0):
            return False
        if number < 0:
            number = self.add(family, index, start, 1)
        cdef Variable* variable = self.at(number)
        if variable.size == MOST_LISTED:
            self.widen(family, index)
            return True
        if variable.size >= variable.room:
            moved = self.values.size
            self.values.resize(moved + 2 * variable.size)
            for code in range(variable.size):
                self.values.data[moved + code] = self.decode(number, code)
            variable.listed, variable.room = moved, 2 * variable.size
        self.values.data[variable.listed + variable.size] = value
        variable.size += 1
        return True

    def identify(self, int32_t number):
        """A variable's family and index."""
        return self.at(number).family, self.at(number).index

    def size(self, int32_t number):
        return self.at(number).size

    def value(self, int32_t number, int32_t code):
        return self.decode(number, code)

    def code(self, int32_t number, int64_t value):
        return self.encode(number, value)


@cython.final
cdef class Layout:
    """Where each variable's bits lie. None crosses a word, and a packed state is a `bytes` in Python.

    With `kept`, the other variables are forgotten, and so are the words that held nothing else.
    """

    def __init__(self, Variables variables, kept=None):
        cdef int32_t number
        cdef int word = 0, shift = 0, length
        cdef Bits* bits
        self.count = variables.count
        self.whole = kept is None
        self.memory, self.masks, self.sources = Longs(), Longs([0]), Ints([0])
        self.memory.resize(self.count * sizeof(Bits) // 8)
        self.bits = <Bits*> self.memory.data
        for number in range(self.count):
            bits = self.bits + number
            bits[0] = Bits(0, 0, 0, self.whole or number in kept, variables.at(number).size)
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

    def pack(self, codes):
        cdef Longs state = Longs()
        cdef int32_t number
        state.fill(self.words, 0)
        for number in range(self.count):
            put(self.bits + number, <uint64_t*> state.data, codes[number])
        return (<char*> state.data)[:8 * self.words]

    def unpack(self, bytes state):
        cdef const uint64_t* words = <const uint64_t*> <const char*> state
        return [get(self.bits + number, words) for number in range(self.count)]
