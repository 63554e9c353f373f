"""Fills in a pattern database by Dijkstra's algorithm, backwards from the goal over projected operators."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t

from planner.control._meter cimport Meter
from planner.containers._pool cimport Pool
from planner.containers._queues cimport BucketQueue
from planner.containers._types cimport prefetch
from planner.containers._vectors cimport Ints, Vector
from planner.search.heuristics.patterns._pattern_database cimport MUTEX, DistanceTable
from planner.invariants._mutexes cimport Pairs
from planner.grounding._operator_table cimport ANY_VALUE, NO_EFFECT, OperatorTable, Term, Terms

cdef struct Step:  # One way back through a label.
    int32_t label
    int32_t shift  # What the rank gains.
    int32_t first_check, last_check  # In `checks`.
    int32_t following  # The next one that is filed under the same value index, or -1.


@cython.final
cdef class Steps(Vector):
    cdef Step* data

    def __cinit__(self):
        self.hold(&self.data, sizeof(Step))


@cython.final
cdef class Regression:
    """Operators that look alike within the pattern form one *label*, at the least of their `costs`.

    Abstract states that hold a mutex of `pairs` are left out.
    """

    cdef OperatorTable operators
    cdef Pairs pairs
    cdef Meter meter
    cdef readonly DistanceTable table
    cdef readonly int64_t work  # What filling in the table has taken. Saturating takes about as much.
    cdef int32_t width
    cdef Ints variables, sizes, indices  # By position in the pattern. `indices` are of the state in hand.
    cdef Ints positions  # By variable, or -1.
    cdef Ints members, labels  # The operators that change the pattern, and the label of each.
    cdef Ints label_costs
    cdef Steps steps
    cdef Terms checks  # On the state that a step goes back from. Their variables are positions.
    cdef Ints first_list, heads  # Steps are filed under a value that they leave: by position, then by value.
    cdef Ints first_rival, rivals  # Filed likewise: the positions up to its own at which a fact has a mutex.
    cdef Ints found  # Pairs of a predecessor's rank and a label.
    cdef BucketQueue queue
    cdef int32_t distance  # Of the state in hand.

    def __init__(self, OperatorTable operators, pattern, facts, Ints costs, Pairs pairs, Meter meter):
        self.operators, self.pairs, self.meter, self.width = operators, pairs, meter, len(pattern)
        self.table = DistanceTable(pattern, operators.sizes.tolist())
        self.variables, self.indices, self.positions = Ints(pattern), Ints([0] * self.width), Ints()
        self.sizes = Ints([operators.sizes.data[<int32_t> variable] for variable in pattern])
        self.first_list, self.heads, self.found, self.queue = Ints(), Ints(), Ints(), BucketQueue()
        self.positions.fill(operators.sizes.size, -1)
        for position, variable in enumerate(pattern):
            self.positions.data[<int32_t> variable] = position
            self.first_list.push(self.heads.size)
            self.heads.fill(self.heads.size + self.sizes.data[<int32_t> position], -1)
        self.project(costs)
        if pairs is not None:
            self.find_rivals()
        meter.tick(200 + self.table.size // 64)
        goal_values = [sorted(facts.get(v, range(operators.sizes.data[<int32_t> v]))) for v in pattern]
        self.add_goals([Ints(indices) for indices in goal_values], 0, 0)

    cdef int project(self, Ints costs) except -1:
        cdef Pool projected = Pool()
        cdef Terms terms = Terms()
        cdef Ints label_at = Ints(), seen = Ints(), writers
        cdef const Term* term
        cdef int32_t position, i, operator, offset, label
        self.members, self.labels, self.label_costs = Ints(), Ints(), Ints()
        self.steps, self.checks = Steps(), Terms()
        seen.fill(self.operators.count, False)
        for position in range(self.width):
            writers = self.operators.writers[self.variables.data[position]]
            self.meter.tick(writers.size)
            for i in range(writers.size):
                operator = writers.data[i]
                if seen.data[operator]:
                    continue
                seen.data[operator] = True
                terms.resize(0)
                term = self.operators.first_term(operator)
                while term < self.operators.first_term(operator + 1):
                    if self.positions.data[term.variable] >= 0:
                        terms.data[terms.append()] = Term(self.positions.data[term.variable], term.allowed, term.effect)
                    term += 1
                offset = projected.intern(<int32_t*> terms.data, 3 * terms.size)
                while label_at.size <= offset:
                    label_at.push(-1)
                if label_at.data[offset] < 0:
                    label_at.data[offset] = self.label_costs.size
                    self.add_label(terms.data, terms.size)
                    self.label_costs.push(costs.data[operator])
                label = label_at.data[offset]
                self.members.push(operator)
                self.labels.push(label)
                self.label_costs.data[label] = min(self.label_costs.data[label], costs.data[operator])
        return 0

    cdef int add_label(self, const Term* terms, int32_t count) except -1:
        """Here a term's variable is a position. Its steps are filed under the widest one whose value index it fixes."""
        cdef int32_t i, value_index, key = -1, key_index = 0, first_check = self.checks.size
        cdef bint is_widest
        for i in range(count):
            value_index = terms[i].effect if terms[i].effect != NO_EFFECT else self.only_index(terms + i)
            is_widest = key < 0 or self.sizes.data[terms[i].variable] > self.sizes.data[terms[key].variable]
            if value_index >= 0 and is_widest:
                key, key_index = i, value_index
        for i in range(count):
            if i != key:
                self.checks.data[self.checks.append()] = terms[i]
        cdef Step step = Step(self.label_costs.size, 0, first_check, self.checks.size, -1)
        return self.add_steps(terms, count, step, self.first_list.data[terms[key].variable] + key_index)

    cdef int32_t only_index(self, const Term* term) noexcept:
        cdef int32_t value_index, only = -1
        for value_index in range(self.sizes.data[term.variable] if term.allowed != ANY_VALUE else 0):
            if self.operators.allows(term.allowed, value_index):
                if only >= 0:
                    return -1
                only = value_index
        return only

    cdef int add_steps(self, const Term* terms, int32_t count, Step step, int32_t head) except -1:
        """One for each combination of value indices that the changed variables may have had."""
        cdef int32_t value_index, shift = step.shift
        if count == 0:
            self.meter.tick(1)
            if shift:
                step.following, self.heads.data[head] = self.heads.data[head], self.steps.size
                self.steps.data[self.steps.append()] = step
            return 0
        if terms.effect == NO_EFFECT:
            return self.add_steps(terms + 1, count - 1, step, head)
        self.meter.tick(self.sizes.data[terms.variable] // 16)
        for value_index in range(self.sizes.data[terms.variable]):
            if self.operators.allows(terms.allowed, value_index):
                step.shift = shift + (value_index - terms.effect) * self.table.strides.data[terms.variable]
                self.add_steps(terms + 1, count - 1, step, head)
        return 0

    cdef int add_goals(self, list options, int32_t position, int64_t rank) except -1:
        cdef Ints indices
        cdef int32_t i
        if position == self.width:
            self.meter.tick(1)
            self.table.entries[rank] = 0
            return self.queue.push(0, 0, rank)
        indices = options[position]
        for i in range(indices.size):
            self.add_goals(options, position + 1, rank + indices.data[i] * self.table.strides.data[position])
        return 0

    def advance(self, int64_t work, Meter meter):
        """Returns whether the table is complete."""
        cdef int64_t began = meter.work
        cdef int32_t rank = 0
        self.meter = meter
        with nogil:
            while meter.work < began + work and rank >= 0:
                rank = self.next_from_queue()
                if rank >= 0:
                    self.expand(rank)
        self.work += meter.work - began
        return rank < 0

    cdef inline int32_t next_from_queue(self) except -2 nogil:
        cdef int32_t rank
        while not self.queue.is_empty():
            self.distance = self.queue.least_key()
            rank = self.queue.pop()
            if self.table.entries[rank] == self.distance:
                return rank
        return -1

    cdef inline int expand(self, int32_t rank) except -1 nogil:
        cdef int32_t i, through, entry
        self.decode(rank)
        if self.holds_mutex():
            self.table.entries[rank] = MUTEX
            return self.meter.tick(1 + self.width // 8)
        self.find_predecessors(rank)
        for i in range(0, self.found.size, 2):
            rank, entry = self.found.data[i], self.table.entries[self.found.data[i]]
            through = min(MUTEX - 1, self.distance + self.label_costs.data[self.found.data[i + 1]])
            if through < entry and entry != MUTEX:
                self.table.entries[rank] = through
                self.queue.push(through, 0, rank)
        return 0

    cdef inline void decode(self, uint32_t rank) noexcept nogil:
        cdef int32_t position
        cdef uint32_t size
        for position in range(self.width):
            size = self.sizes.data[position]
            if size == 2:  # A long pattern is mostly flags, and each division would wait for the last.
                self.indices.data[position], rank = rank & 1, rank >> 1
            else:
                self.indices.data[position], rank = rank % size, rank // size

    cdef inline bint holds_mutex(self) noexcept nogil:
        cdef int32_t i, j, k, fact, head
        if self.pairs is None:
            return False
        for i in range(self.width):
            fact = self.pairs.fact(self.variables.data[i], self.indices.data[i])
            head = self.first_list.data[i] + self.indices.data[i]
            for k in range(self.first_rival.data[head], self.first_rival.data[head + 1]):
                j = self.rivals.data[k]
                if not self.pairs.may_coexist(fact, self.pairs.fact(self.variables.data[j], self.indices.data[j])):
                    return True
        return False

    cdef int find_rivals(self) except -1:
        """Most pairs of variables have no mutex, and a state need not be searched for one there."""
        cdef int32_t i, j, value_index, other, fact
        self.rivals, self.first_rival = Ints(), Ints([0])
        for i in range(self.width):
            for value_index in range(self.sizes.data[i]):
                fact = self.pairs.fact(self.variables.data[i], value_index)
                if not self.pairs.may_coexist(fact, fact):
                    self.rivals.push(i)
                for j in range(i):
                    for other in range(self.sizes.data[j]):
                        if not self.pairs.may_coexist(fact, self.pairs.fact(self.variables.data[j], other)):
                            self.rivals.push(j)
                            break
                self.first_rival.push(self.rivals.size)
        return 0

    cdef inline int find_predecessors(self, int32_t rank) except -1 nogil:
        cdef const Step* step
        cdef int32_t position, at, tried = 0
        self.found.resize(0)
        for position in range(self.width):
            at = self.heads.data[self.first_list.data[position] + self.indices.data[position]]
            while at >= 0:
                step = self.steps.data + at
                at, tried = step.following, tried + 1
                if self.passes(step):
                    prefetch(self.table.entries + rank + step.shift)
                    self.found.push(rank + step.shift)
                    self.found.push(step.label)
        return self.meter.tick(2 + self.width // 4 + tried // 8 + self.found.size // 8)

    cdef inline bint passes(self, const Step* step) noexcept nogil:
        cdef const Term* check
        cdef int32_t i, held
        for i in range(step.first_check, step.last_check):
            check = self.checks.data + i
            held = self.indices.data[check.variable]
            if check.effect != NO_EFFECT:
                if held != check.effect:
                    return False
            elif not self.operators.allows(check.allowed, held):
                return False
        return True

    def saturate(self, Ints costs, Meter meter):
        """Takes from each operator's cost only what the distances need: the most that it brings any of them down."""
        cdef Ints needed = Ints()
        cdef int32_t rank, i, before, label
        self.meter = meter
        needed.fill(self.label_costs.size, 0)
        with nogil:
            for rank in range(self.table.size):
                if self.table.entries[rank] < MUTEX:
                    self.decode(rank)
                    self.find_predecessors(rank)
                    for i in range(0, self.found.size, 2):
                        before, label = self.table.entries[self.found.data[i]], self.found.data[i + 1]
                        if before < MUTEX:
                            needed.data[label] = max(needed.data[label], before - self.table.entries[rank])
        for i in range(self.members.size):
            costs.data[self.members.data[i]] -= needed.data[self.labels.data[i]]

    def best_operators(self, indices, Ints costs):
        """Those that start a cheapest abstract plan from the state with these value indices, and change something."""
        cdef int32_t i, position, value_index, rank = 0, after, operator
        cdef const Term* term
        cdef list best = []
        for position in range(self.width):
            self.indices.data[position] = indices[self.variables.data[position]]
            rank += self.indices.data[position] * self.table.strides.data[position]
        self.meter.tick(20 + self.members.size // 4)
        for i in range(self.members.size):
            operator, after = self.members.data[i], rank
            term = self.operators.first_term(operator)
            while term < self.operators.first_term(operator + 1):
                position = self.positions.data[term.variable]
                if position >= 0:
                    value_index = self.indices.data[position]
                    if not self.operators.allows(term.allowed, value_index):
                        break
                    if term.effect != NO_EFFECT:
                        after += (term.effect - value_index) * self.table.strides.data[position]
                term += 1
            else:
                if after != rank and self.table.entries[after] + costs.data[operator] == self.table.entries[rank]:
                    best.append(operator)
        return best
