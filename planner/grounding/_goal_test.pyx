"""Tests states against a `planner.grounding.goal.Goal`, and takes conditions apart for building one."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.containers._types cimport word_t, words_of
from planner.containers._vectors cimport Longs, Words
from planner.machine._machine cimport ACCEPTED, ASKS_EQUALS, REFUSED, Machine
from planner.machine._variables cimport Bits, Layout


@cython.final
cdef class WeightedSum:
    """`weights` has, for some variables, a weight of 0 or more for each value index."""

    def __init__(self, Layout layout, dict weights):
        self.layout, self.terms, self.weights = layout, Longs(), Longs()
        for variable, by_value in weights.items():
            self.terms.push(variable)
            self.terms.push(self.weights.size)
            for weight in by_value:
                self.weights.push(weight)


@cython.final
cdef class GoalTest:
    """What the goal says of variables that the layout has forgotten is left out. `rest` runs its program."""

    def __init__(self, Layout layout, goal, Machine rest=None):
        cdef const Bits* bits
        self.layout, self.goal, self.rest = layout, goal, rest
        self.masks, self.values = Words(layout.words), Words(layout.words)
        several = {}
        for variable, indices in goal.facts.items():
            bits = layout.bits + <int32_t> variable
            if bits.kept and len(indices) == 1:
                self.masks.data[bits.word] |= bits.mask << bits.shift
                self.values.data[bits.word] |= <uint64_t> min(indices) << bits.shift
            elif bits.kept:
                several[variable] = [value_index not in indices for value_index in range(bits.size)]
        self.misses = WeightedSum(layout, several)
        kept = {variable: by_value for variable, by_value in goal.shortfalls.items() if layout.keeps(variable)}
        self.shortfall = WeightedSum(layout, kept)
        self.slack = goal.slack

    def fork(self, meter):
        """Only `rest` has scratch space."""
        return self if self.rest is None else GoalTest(self.layout, self.goal, self.rest.fork(meter))

    cdef int rest_holds(self, const word_t* state) except -1 nogil:
        self.rest.load(self.layout, state)
        return self.rest.run(self.rest.enter(0)) == ACCEPTED

    def accepts(self, bytes state):
        return bool(self.holds(words_of(state)))


def tabulate(Machine machine, list loops):
    """Runs a program for each combination of items, as a function of the first variable that it reads.

    `loops` has a register, and a function that gives its values, for each item. Each combination gives the
    items, that variable, and the answer for each value index: None if the program reads a second variable. Values
    for which it refuses are left out. If it reads no variable, None stands for the variable and for its value.
    Of the combinations that read nothing and answer 0, there are too many to be worth listing.
    """
    cdef list found = []
    _tabulate(machine, loops, [], found)
    return found


cdef int _tabulate(Machine machine, list loops, list items, list found) except -1:
    cdef int32_t register
    cdef int64_t value
    cdef int outcome
    if len(items) < len(loops):
        register, values = loops[len(items)]
        items.append(0)
        for value in values():
            machine.registers.data[register] = items[len(items) - 1] = value
            _tabulate(machine, loops, items, found)
        items.pop()
        return 0
    outcome = machine.run(machine.enter(0))
    if outcome == REFUSED:
        found.append((tuple(items), None, {}))
    elif outcome != ACCEPTED:
        variable = machine.variables.numbers.data[machine.asked]
        found.append((tuple(items), variable, _answers(machine, variable, outcome == ASKS_EQUALS)))
    elif machine.answer:
        found.append((tuple(items), None, {None: machine.answer}))
    return 0


cdef dict _answers(Machine machine, int32_t variable, bint compares):
    cdef int32_t value_index, ground_variable = machine.asked
    cdef int64_t compared = machine.answer
    cdef int outcome
    cdef dict answers = {}
    indices = range(machine.variables.data[variable].size)
    if compares and _run_assuming(machine, ground_variable, compared, False) == REFUSED:
        indices = [machine.variables.encode(variable, compared)]  # That spares trying every cell.
    for value_index in indices:
        if value_index >= 0 and machine.variables.is_reachable(variable, value_index):
            outcome = _run_assuming(machine, ground_variable, machine.variables.decode(variable, value_index), True)
            if outcome != REFUSED:
                answers[value_index] = machine.answer if outcome == ACCEPTED else None
    return answers


cdef int _run_assuming(Machine machine, int32_t ground_variable, int64_t value, bint holds) except -1:
    machine.assume(ground_variable, value, holds)
    cdef int outcome = machine.run(machine.enter(0))  # From the start, since a loop's registers have moved on.
    machine.retract()
    return outcome
