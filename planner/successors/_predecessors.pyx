"""Single moves taken backwards, by regression through the operators."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._types cimport copy_state, word_t
from planner.containers._vectors cimport Ints, Words
from planner.control._meter cimport Meter
from planner.grounding._operator_table cimport NO_EFFECT, OperatorTable, Term
from planner.machine._variables cimport Bits, Layout, get_value_index, set_value_index
from planner.successors._generator cimport Edge, SuccessorGenerator, add_edge


@cython.final
cdef class Achievers:
    """Finds the operators that may have led to a state, in a layout that keeps all their variables.

    `groups` lists, for some variables and for each value, the operators that leave that value. Each operator is
    in one variable's lists.
    """

    cdef OperatorTable operators
    cdef Layout layout
    cdef Ints keys  # For each group: its variable, and the number of its first list.
    cdef Ints firsts, members
    cdef Words patterns  # By operator: a mask and a value for each word, for the values that it is sure to leave.

    def __init__(self, OperatorTable operators, Layout layout, dict groups):
        cdef int32_t operator
        self.operators, self.layout = operators, layout
        self.keys, self.firsts, self.members = Ints(), Ints([0]), Ints()
        for variable, by_value in groups.items():
            self.keys.push(variable)
            self.keys.push(self.firsts.size - 1)
            for numbers in by_value:
                for operator in numbers:
                    self.members.push(operator)
                self.firsts.push(self.members.size)
        self.patterns = Words(operators.count * 2 * layout.words)
        for operator in range(operators.count):
            self.note_pattern(operator)

    cdef void note_pattern(self, int32_t operator) noexcept:
        cdef word_t* masks = self.patterns.data + operator * 2 * self.layout.words
        cdef const Term* term = self.operators.first_term(operator)
        cdef const Bits* bits
        cdef int32_t index
        while term < self.operators.first_term(operator + 1):
            bits = self.layout.bits + term.variable
            index = term.effect if term.effect != NO_EFFECT else self.operators.next_allowed(term, 0)
            if term.effect != NO_EFFECT or index < bits.size <= self.operators.next_allowed(term, index + 1):
                set_value_index(bits, masks, bits.mask)
                set_value_index(bits, masks + self.layout.words, index)
            term += 1


@cython.final
cdef class Predecessors(SuccessorGenerator):
    """An edge's label is the number of its operator."""

    cdef Achievers table
    cdef Words before

    def __init__(self, Achievers table, Meter meter):
        super().__init__(table.layout, None, meter)
        self.table, self.before = table, Words(self.words)

    def fork(self, meter):
        return Predecessors(self.table, meter)

    cdef int expand(self, const word_t* state) except -1 nogil:
        cdef const int32_t* keys = self.table.keys.data
        cdef const int32_t* first
        cdef int32_t key, position, operator, word, words = self.words, tried = 0
        cdef const word_t* masks
        cdef word_t differences
        for key in range(0, self.table.keys.size, 2):
            first = self.table.firsts.data + keys[key + 1] + get_value_index(self.layout.bits + keys[key], state)
            tried += first[1] - first[0]
            for position in range(first[0], first[1]):
                operator, differences = self.table.members.data[position], 0
                masks = self.table.patterns.data + operator * 2 * words
                for word in range(words):
                    differences |= (state[word] & masks[word]) ^ masks[words + word]
                if differences == 0:
                    copy_state(self.before.data, state, words)
                    self.undo(operator, self.table.operators.first_term(operator))
        return self.meter.tick(2 + tried // 12)

    cdef int undo(self, int32_t operator, const Term* term) except -1 nogil:
        """Gives the variables from `term` on each value that they may have had before."""
        cdef const Bits* bits
        cdef int32_t index
        while term < self.table.operators.first_term(operator + 1):
            bits = self.layout.bits + term.variable
            if term.effect != NO_EFFECT:
                index = self.table.operators.next_allowed(term, 0)
                while index < bits.size:
                    set_value_index(bits, self.before.data, index)
                    self.undo(operator, term + 1)
                    index = self.table.operators.next_allowed(term, index + 1)
                return 0
            if not self.table.operators.allows(term.allowed, get_value_index(bits, self.before.data)):
                return 0
            term += 1
        add_edge(self, self.before.data, Edge(self.table.operators.costs.data[operator], operator, 0))
        return self.meter.tick(1)
