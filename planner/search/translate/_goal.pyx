"""The goal test: *facts*, each a set of codes for one variable, and a program for whatever is left."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.containers._vectors cimport Longs
from planner.search.translate._machine cimport ACCEPTED, ASKS, Machine
from planner.search.translate._variables cimport Bits, Layout


@cython.final
cdef class Checklist:
    """Some facts, with a flag for each code of their variables."""

    def __init__(self, Layout layout, dict facts):
        cdef int32_t variable, code
        cdef Py_ssize_t first
        self.layout, self.entries, self.memory = layout, Longs(), bytearray()
        for variable, codes in facts.items():
            first = len(self.memory)
            self.entries.push(variable)
            self.entries.push(first)
            self.memory += bytes(layout.bits[variable].size)
            for code in codes:
                self.memory[first + code] = 1
        self.flags = self.memory


@cython.final
cdef class Goal:
    """Facts about variables that the layout has forgotten are left out, and then so is the `rest`.

    The rest implies that `quota` of the `options` hold. They are like facts, and are tested first.
    """

    def __init__(self, Layout layout, dict facts, Machine rest, dict options=None, int32_t quota=0):
        cdef Bits* bits
        self.layout, self.options = layout, options or {}
        self.optional, self.spare = Checklist(layout, self.options), len(self.options) - quota
        self.facts = {variable: codes for variable, codes in facts.items() if layout.bits[<int> variable].kept}
        self.rest = rest if layout.whole else None
        self.several = Checklist(layout, {v: codes for v, codes in self.facts.items() if len(codes) != 1})
        self.masks, self.values = Longs(), Longs()
        self.masks.fill(layout.words, 0)
        self.values.fill(layout.words, 0)
        for variable, codes in self.facts.items():
            bits = layout.bits + <int> variable
            if len(codes) == 1:
                self.masks.data[bits.word] |= bits.mask << bits.shift
                self.values.data[bits.word] |= <uint64_t> codes[0] << bits.shift

    cdef int rest_holds(self, const uint64_t* state) except -1:
        self.rest.meter.tick(1 + self.optional.entries.size // 32)
        if self.optional.misses(state, self.spare + 1) > self.spare:
            return False
        self.rest.bits, self.rest.state = self.layout.bits, state
        return self.rest.run(self.rest.enter(0)) == ACCEPTED


def gather_facts(Machine machine, list loops, dict facts):
    """Narrows `facts` by one part of the goal. Returns whether they now say all that the part does.

    `loops` has a register, and a function that gives its values, for each item that the part must hold for.
    A part that can never hold leaves the agent no cell to end on.
    """
    cdef int32_t address = machine.enter(0), register
    cdef int64_t value
    cdef bint complete = True
    if not loops:
        return _gather(machine, address, facts)
    register, values = loops[0]
    inner = loops[1:]
    for value in values():
        machine.registers.data[register] = value
        complete &= gather_facts(machine, inner, facts) if inner else _gather(machine, address, facts)
    return complete


cdef bint _gather(Machine machine, int32_t address, dict facts) except -1:
    machine.state = NULL
    machine.meter.tick(1)
    cdef int outcome = machine.run(address)
    cdef int32_t code, variable = machine.asked
    cdef bint complete = True
    cdef list possible = []
    if outcome != ASKS:
        if outcome != ACCEPTED:
            facts[0] = []
        return True
    for code in facts[variable] if variable in facts else range(machine.variables.at(variable).size):
        machine.codes.data[variable] = code
        machine.meter.tick(1)
        outcome = machine.run(address)  # From the start, since a loop's registers have moved on.
        if outcome:
            possible.append(code)
        complete &= outcome != ASKS
    machine.codes.data[variable] = -1
    if len(possible) < machine.variables.at(variable).size:
        facts[variable] = possible
    return complete
