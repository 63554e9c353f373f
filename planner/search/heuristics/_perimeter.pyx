"""Perimeter search: exact distances near the goal, from Dijkstra's algorithm run backwards."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.control._meter cimport Meter
from planner.containers._queues cimport BucketQueue
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport (
    INFINITE_COST, MAX_COST, copy_state, cost_t, state_id, word_t, words_of
)
from planner.containers._vectors cimport Ints, Longs
from planner.search.heuristics._heuristic cimport Heuristic
from planner.grounding._operator_table cimport NO_EFFECT, OperatorTable, Term
from planner.machine._variables cimport Bits, Layout, get_value_index, set_value_index

cdef enum:
    BATCH = 16


@cython.final
cdef class BackwardSearch:
    """Works on states of a layout that keeps every variable of the operators.

    `groups` lists, for some variables, and for each value index, the operators that leave that value index. Each operator is
    in one variable's lists. `is_dead` tells which states no plan passes through.
    """

    cdef OperatorTable table
    cdef Layout layout
    cdef Heuristic is_dead
    cdef Meter meter
    cdef StateRegistry states  # The record is the least cost so far.
    cdef BucketQueue queue
    cdef Ints keys  # For each group: its variable, and the number of its first list.
    cdef Ints firsts, members
    cdef Longs patterns  # By operator: a mask and a value for each word, for the value indices that it is sure to leave.
    cdef Longs scratch, found  # `found` has the cost, the hash and the words of each predecessor in hand.

    def __init__(self, OperatorTable table, Layout layout, dict groups, goals, Heuristic is_dead, Meter meter):
        cdef int32_t operator
        self.table, self.layout, self.is_dead, self.meter = table, layout, is_dead, meter
        self.states, self.queue = StateRegistry(layout.words, 1, meter), BucketQueue()
        self.keys, self.firsts, self.members = Ints(), Ints([0]), Ints()
        self.patterns, self.scratch, self.found = Longs(), Longs([0] * layout.words), Longs()
        for variable, by_value in groups.items():
            self.keys.push(variable)
            self.keys.push(self.firsts.size - 1)
            for operators in by_value:
                for operator in operators:
                    self.members.push(operator)
                self.firsts.push(self.members.size)
        self.patterns.fill(table.count * 2 * layout.words, 0)
        for operator in range(table.count):
            self.note_pattern(operator)
        for goal in goals:
            self.queue.push(0, 0, self.states.insert(words_of(goal)))

    cdef void note_pattern(self, int32_t operator) noexcept:
        cdef word_t* masks = <word_t*> self.patterns.data + operator * 2 * self.layout.words
        cdef const Term* term = self.table.first_term(operator)
        cdef const Bits* bits
        cdef int32_t value_index, allowed, only = 0
        while term < self.table.first_term(operator + 1):
            bits, allowed = self.layout.bits + term.variable, 0
            for value_index in range(bits.size):
                if value_index == term.effect or (term.effect == NO_EFFECT and self.table.allows(term.allowed, value_index)):
                    allowed, only = allowed + 1, value_index
            if allowed == 1:
                set_value_index(bits, masks, bits.mask)
                set_value_index(bits, masks + self.layout.words, only)
            term += 1

    @property
    def size(self):
        return self.states.size

    @property
    def radius(self):
        """Every state that is nearer to the goal has been expanded. None if all have been."""
        return None if self.queue.is_empty() else self.queue.least_key()

    def advance(self, int64_t work):
        """Goes on for some work, or until the radius grows."""
        cdef cost_t radius = self.queue.least_key()
        cdef state_id id
        cdef int taken
        work += self.meter.work
        with nogil:
            while self.meter.work < work and not self.queue.is_empty() and self.queue.least_key() == radius:
                self.found.resize(0)
                taken = 0
                while taken < BATCH and not self.queue.is_empty() and self.queue.least_key() == radius:
                    id = self.queue.pop()
                    taken += 1
                    if self.states.record(id)[0] == radius:
                        self.regress(self.states.state(id), radius)
                self.register_found()

    cdef int regress(self, const word_t* state, cost_t cost) except -1 nogil:
        cdef int32_t key, first, position, operator, word, words = self.layout.words, tried = 0
        cdef const word_t* masks
        cdef word_t differences
        cdef cost_t through
        for key in range(0, self.keys.size, 2):
            first = self.keys.data[key + 1] + get_value_index(self.layout.bits + self.keys.data[key], state)
            tried += self.firsts.data[first + 1] - self.firsts.data[first]
            for position in range(self.firsts.data[first], self.firsts.data[first + 1]):
                operator, differences = self.members.data[position], 0
                masks = <word_t*> self.patterns.data + operator * 2 * words
                for word in range(words):
                    differences |= (state[word] & masks[word]) ^ masks[words + word]
                if differences == 0:
                    copy_state(<word_t*> self.scratch.data, state, words)
                    through = min(MAX_COST, cost + self.table.costs.data[operator])
                    self.undo(operator, self.table.first_term(operator), through)
        return self.meter.tick(2 + tried // 12)

    cdef int undo(self, int32_t operator, const Term* term, cost_t cost) except -1 nogil:
        """Gives the variables from `term` on each value index that they may have had before."""
        cdef word_t* state = <word_t*> self.scratch.data
        cdef const Bits* bits
        cdef int32_t value_index, word
        while term < self.table.first_term(operator + 1):
            bits = self.layout.bits + term.variable
            if term.effect != NO_EFFECT:
                for value_index in range(bits.size):
                    if self.table.allows(term.allowed, value_index):
                        set_value_index(bits, state, value_index)
                        self.undo(operator, term + 1, cost)
                return 0
            if not self.table.allows(term.allowed, get_value_index(bits, state)):
                return 0
            term += 1
        self.found.push(cost)
        self.found.push(self.states.hash_of(state))
        self.states.prefetch_slot(self.found.data[self.found.size - 1])
        for word in range(self.layout.words):
            self.found.push(state[word])
        return self.meter.tick(3)

    cdef int register_found(self) except -1 nogil:
        cdef Py_ssize_t stride = 2 + self.layout.words, count = self.found.size // stride, i
        cdef const int64_t* entry
        cdef state_id id, new
        for i in range(count):
            self.states.prefetch_state(self.found.data[i * stride + 1])
        for i in range(count):
            entry, new = self.found.data + i * stride, self.states.size
            id = <state_id> self.states.slots.data[self.states.probe(<word_t*> entry + 2, entry[1])] - 1
            if id < 0:
                if self.is_dead is not None and self.is_dead.estimate(<word_t*> entry + 2) >= INFINITE_COST:
                    continue
                id = self.states.insert_hashed(<word_t*> entry + 2, entry[1])
            if id == new or entry[0] < self.states.record(id)[0]:
                self.states.record(id)[0] = entry[0]
                self.queue.push(entry[0], 0, id)
        return 0


@cython.final
cdef class Perimeter(Heuristic):
    """A state that the backward search has not found to be nearer is at least `beyond` from the goal."""

    cdef BackwardSearch search
    cdef cost_t beyond
    cdef Longs scratch

    def __init__(self, BackwardSearch search, cost_t beyond):
        self.search, self.beyond, self.scratch = search, beyond, Longs([0] * search.layout.words)

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        self.search.layout.project(state, <word_t*> self.scratch.data)
        cdef state_id id = self.search.states.find(<word_t*> self.scratch.data)
        self.search.meter.tick(3)
        return self.beyond if id < 0 else min(self.beyond, self.search.states.record(id)[0])
