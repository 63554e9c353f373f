"""A register machine that runs the rules, on a whole state or on one that is filled in as it asks."""

cimport cython
from libc.stdint cimport INT32_MAX, INT64_MIN, int32_t, int64_t, uint32_t

from planner.control._meter cimport Meter
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport state_id, word_t
from planner.containers._vectors cimport Ints, Longs, Vector, Words, filled_ints, filled_longs
from planner.machine._bitboards cimport Planes, bits_below, count_bits, equal_to, less_than, lowest_bit, window
from planner.machine._operations cimport Opcode, arithmetic, geometry
from planner.machine._overlay cimport Overlay
from planner.machine._valuation cimport Valuation
from planner.machine._variables cimport ArrayVariable, Table, Tables, Variables, entry, table_of

from planner.language import tree

cdef enum:
    NOT_YET = -0x7FFFFFFF  # In a flat table.
    UNDEFINED = -0x7FFFFFFE
    INSTRUCTIONS_PER_TICK = 12
    LONG_RUN = 1200
    SAMPLE_INTERVAL = 1009  # A prime, so that it keeps step with no loop.


@cython.final
cdef class Instructions(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(Instruction))


@cython.final
cdef class Entries(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(Entry))


@cython.final
cdef class Assumptions(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(Assumption))


@cython.final
cdef class Machine:
    """Runs a `planner.machine.bytecode.Program`.

    `run` ends with REFUSED, or with ACCEPTED and then `answer` has the cost and `overlay` the writes. A concrete
    program runs on the state that was given to `load`. Any other may also stop to ask about a ground variable:
    `assume` an answer, and run on from `resume`.
    """

    def __init__(self, program, Variables variables, Meter meter):
        self.program, self.variables, self.meter = program, variables, meter
        self.code, self.entries, self.tables = Instructions(), Entries(), Tables()
        for opcode, result, left, right, operand, otherwise, table, registers in program.code:
            self.code.data[self.code.append()] = Instruction(
                opcode, result, left, right, operand, otherwise, table, registers
            )
        for label, address, arguments in program.entries:
            self.entries.data[self.entries.append()] = Entry(label, address, arguments)
        for values, low in program.tables:
            self.tables.data[self.tables.append()] = table_of(values, low)
        self.lists, self.registers = Ints(program.lists), Longs(program.registers)
        self.rows, self.columns, self.directions = program.rows, program.columns, len(program.offsets)
        self.steps = Ints([part for offset in program.offsets for part in offset])
        if program.present is not None:
            self.present = <bytes> program.present
        self.most_cost, self.unit = tree.LARGEST, tree.SCALE
        self.overlay = Overlay(variables.numbers.size)
        self.scratch, self.lasting = Overlay(program.memory["scratch"]), filled_longs(program.memory["lasting"], 0)
        self.memo = StateRegistry(1 + program.most_parameters, 1, meter)
        self.memo_key, self.flat_memo = Words(self.memo.words), filled_ints(program.flat_entries, NOT_YET)
        self.assumptions, self.assumed = Assumptions(), filled_ints(variables.numbers.size, -1)
        self.endless = -1
        self.most_remembered = program.config.most_remembered
        self.first_snapshot = 1 << program.config.first_snapshot_bits
        self.valuation = Valuation(variables, program.boards) if program.is_concrete else None
        self.lines, self.next_sample = Ints(program.lines), SAMPLE_INTERVAL
        self.work_by_line = <int64_t*> table_of(program.work_by_line, 0).items

    def fork(self, Meter meter):
        return Machine(self.program, self.variables, meter)

    def answers(self, int32_t register, values):
        """What the first entry answers with each value in a register, or None where it refuses."""
        cdef int64_t value
        cdef list found = []
        for value in values:
            self.registers.data[register] = value
            found.append(self.answer if self.run(self.enter(0)) == ACCEPTED else None)
        return found

    @property
    def endless_loop(self):
        """The place of a `while` that was found not to end, if there was one."""
        return self.program.loops.get(self.endless)

    cdef int assume(self, int32_t ground_variable, int64_t value, bint holds) except -1 nogil:
        cdef Py_ssize_t position = self.assumptions.append()
        self.assumptions.data[position] = Assumption(value, ground_variable, holds, self.assumed.data[ground_variable])
        self.assumed.data[ground_variable] = position
        return 0

    cdef void retract(self) noexcept nogil:
        cdef const Assumption* last = self.assumptions.data + self.assumptions.size - 1
        self.assumed.data[last.ground_variable] = last.earlier
        self.assumptions.size -= 1

    cdef int run(self, int32_t address) except -1 nogil:
        cdef const Instruction* code = self.code.data
        cdef const Instruction* at
        cdef int64_t* registers = self.registers.data
        cdef const Table* table
        cdef const ArrayVariable* array
        cdef int64_t a, b, result = 0, executed = 0, charged = 0
        cdef int32_t opcode, outcome
        cdef bint go_on
        cdef const int64_t* values = NULL
        cdef word_t* boards = NULL
        cdef const Planes* planes = NULL
        if self.valuation is not None:
            values, planes = self.valuation.now.data, self.valuation.bitboards.data
            boards = self.valuation.bitboards.words.data
        while True:  # Each test compares the opcode with constants, so that the chain becomes a table of jumps.
            at = code + address
            address += 1
            executed += 1
            opcode, a, b, go_on = at.opcode, registers[at.left], registers[at.right], True
            if opcode == Opcode.ACCEPT or opcode == Opcode.REFUSE:
                self.answer = a
                outcome = ACCEPTED if opcode == Opcode.ACCEPT else REFUSED
                break
            elif opcode == Opcode.JUMP:
                go_on = False
            elif opcode == Opcode.JUMP_IF:
                go_on = a == 0
            elif opcode == Opcode.JUMP_UNLESS:
                go_on = a != 0
            elif opcode == Opcode.JUMP_EQUAL:
                go_on = a != b
            elif opcode == Opcode.JUMP_UNEQUAL:
                go_on = a == b
            elif opcode == Opcode.JUMP_LESS:
                go_on = a >= b
            elif opcode == Opcode.JUMP_NOT_LESS:
                go_on = a < b
            elif opcode == Opcode.CALL:  # Nothing is recursive, so each function has one register to return by.
                result, address = address, at.operand
            elif opcode == Opcode.LEAVE:
                address = a
            elif opcode == Opcode.RECALL:
                go_on = not _recall(self, at, &result)
            elif opcode == Opcode.REMEMBER:
                result = a
                _remember(self, at, a)
            elif opcode == Opcode.REPEAT:
                result = b
                go_on = _may_repeat(self, a, &result)
                if not go_on:
                    self.endless = address - 1
            elif opcode == Opcode.CHOOSE:
                self.resume, outcome = address - 1, ASKS_EITHER
                break
            elif opcode == Opcode.MOVE:
                result = a
            elif opcode == Opcode.ADD_COST:
                result = b if b == self.most_cost else max(-self.most_cost, min(a + b, self.most_cost))
            elif opcode == Opcode.WRITE:
                array = self.variables.arrays.data + at.operand
                a -= array.start.low
                go_on = 0 <= a < array.start.size and 0 <= b - array.low < array.size
                if go_on:
                    self.overlay.write(at.operand, array.offset + a, b)
            elif opcode == Opcode.READ or opcode == Opcode.READ_EQUALS:
                array = self.variables.arrays.data + at.operand
                a -= array.start.low
                go_on = 0 <= a < array.start.size
                if go_on and _read(self, array, a, &result):
                    result = result if opcode == Opcode.READ else result == b
                elif go_on and opcode == Opcode.READ_EQUALS and self.is_ruled_out(array.offset + a, b):
                    result = False
                elif go_on:
                    self.asked, self.answer, self.resume = array.offset + a, b, address - 1
                    outcome = ASKS_VALUE if opcode == Opcode.READ else ASKS_EQUALS
                    break
            elif opcode == Opcode.ATTRIBUTE_EQUALS:  # Of the thing that a variable holds.
                array, table = self.variables.arrays.data + at.operand, self.tables.data + at.table
                a -= array.start.low
                go_on = 0 <= a < array.start.size
                if go_on and _read(self, array, a, &result):
                    go_on = result >= 0
                    result = go_on and entry(table, result) == b
                elif go_on and _next_candidate(self, array, array.offset + a, table, b):
                    self.asked, self.resume, outcome = array.offset + a, address - 1, ASKS_EQUALS
                    break
                else:
                    result = False
            elif opcode == Opcode.LOOKUP:
                table = self.tables.data + at.operand
                go_on = 0 <= a - table.low < table.size
                result = entry(table, a - table.low) if go_on else 0
            elif opcode == Opcode.GET_SCRATCH:
                a = self.scratch.latest.data[at.operand + a]
                result = self.scratch.data[a].value if a >= 0 else 0
            elif opcode == Opcode.SET_SCRATCH:
                self.scratch.write(0, at.operand + a, b)
            elif opcode == Opcode.GET_LASTING:
                result = self.lasting.data[at.operand + a]
            elif opcode == Opcode.SET_LASTING:
                self.lasting.data[at.operand + a] = b
            elif opcode == Opcode.LOAD:
                array = self.variables.arrays.data + at.operand
                a -= array.start.low
                go_on = 0 <= a < array.start.size
                result = values[array.offset + a] if go_on else 0
            elif opcode == Opcode.STORE:
                array = self.variables.arrays.data + at.operand
                a -= array.start.low
                go_on = 0 <= a < array.start.size and 0 <= b - array.low < array.size
                if go_on and values[array.offset + a] != b:
                    self.overlay.write(at.operand, array.offset + a, b)
                    self.valuation.assign(at.operand, array.offset + a, b)
            elif opcode == Opcode.ADVANCE:
                go_on = a < b
                result = a + go_on
            elif opcode == Opcode.NEXT_WORD:  # Moves a position on, and gives the items that there are from there.
                registers[at.left] = a + 64
                go_on = a + 64 < b
                result = window(boards, ~<word_t> 0, at.operand + a + 64) if go_on else 0
            elif opcode == Opcode.NEXT_BIT:  # Takes the first item out of a word.
                go_on = a != 0
                result = b + lowest_bit(a) if go_on else 0
                registers[at.left] = a & (<word_t> a - 1)
            elif opcode == Opcode.COUNT_BITS:
                result = b + count_bits(a)
            elif opcode == Opcode.SHIFT:  # A position, by a direction.
                result = a
                if 0 <= b < self.directions:
                    result += self.steps.data[2 * b] * self.columns + self.steps.data[2 * b + 1]
            elif opcode == Opcode.WORD_AND:
                result = a & b
            elif opcode == Opcode.WORD_OR:
                result = a | b
            elif opcode == Opcode.WORD_XOR:
                result = a ^ b
            elif opcode == Opcode.BITS_SET:  # These six keep some items of a word, which starts at position `b`.
                result = window(boards, a, at.operand + b)
            elif opcode == Opcode.BITS_CLEAR:
                result = a ^ window(boards, a, at.operand + b)
            elif opcode == Opcode.BITS_EQUAL:
                result = equal_to(boards, planes + at.table, a, at.operand + b, registers[at.registers])
            elif opcode == Opcode.BITS_LESS:
                result = less_than(boards, planes + at.table, a, at.operand + b, registers[at.registers])
            elif opcode == Opcode.ITEM_EQUAL:
                b = registers[at.registers] - at.operand - b
                result = a & (<word_t> 1 << b) if 0 <= b < 64 else 0
            elif opcode == Opcode.ITEM_LESS:
                result = a & bits_below(registers[at.registers] - at.operand - b)
            elif opcode == Opcode.SET_BITS:  # Only at a multiple of 64.
                boards[(at.operand + b) >> 6] = a
            elif opcode == Opcode.MUL:
                result = <word_t> a * <word_t> b
            elif opcode == Opcode.NOT:
                result = a == 0
            elif opcode == Opcode.EQ:
                result = a == b
            elif opcode == Opcode.LT:
                result = a < b
            elif opcode == Opcode.ADD:
                result = a + b
            elif opcode == Opcode.SUB:
                result = a - b
            elif opcode == Opcode.MIN:
                result = min(a, b)
            elif opcode == Opcode.MAX:
                result = max(a, b)
            elif opcode == Opcode.STEP:
                result = _step(self, a, b)
            elif opcode == Opcode.TURN:
                result = a + at.operand if a >= 0 else -1
                if result >= self.directions:
                    result -= self.directions
            elif opcode == Opcode.CELL:
                result = -1
                if 0 <= a < self.rows and 0 <= b < self.columns:
                    result = _if_present(self, a * self.columns + b)
            elif opcode in (
                Opcode.ROW, Opcode.COLUMN, Opcode.DOWN, Opcode.ACROSS, Opcode.DIAGONAL, Opcode.DISTANCE, Opcode.CHEBYSHEV
            ):
                go_on = a >= 0 and b >= 0
                result = geometry(opcode, a, b, self.columns, self.steps.data) if go_on else 0
            else:
                go_on = arithmetic(opcode, a, b, self.unit, &result)
            registers[at.result] = result
            if not go_on:
                address = at.otherwise
                if executed >= self.next_sample:  # Every loop comes through here.
                    _sample(self, at, executed)
                    if executed - charged > LONG_RUN:
                        self.meter.tick((executed - charged) // INSTRUCTIONS_PER_TICK)
                        charged = executed - executed % INSTRUCTIONS_PER_TICK
        if executed >= self.next_sample:
            _sample(self, at, executed)
        self.next_sample -= executed
        self.meter.tick(1 + (executed - charged) // INSTRUCTIONS_PER_TICK)
        return outcome


cdef inline void _sample(Machine self, const Instruction* at, int64_t executed) noexcept nogil:
    """No jump has been taken since the sample fell due, so its instruction lies that many before this one."""
    cdef int64_t address = max(0, at - self.code.data - (executed - self.next_sample))
    self.work_by_line[self.lines.data[address]] += SAMPLE_INTERVAL
    self.next_sample += SAMPLE_INTERVAL


cdef inline bint _read(Machine self, const ArrayVariable* array, int64_t position, int64_t* value) noexcept nogil:
    """False if the value is not known."""
    cdef int32_t ground_variable = array.offset + position
    cdef int32_t found = self.overlay.latest.data[ground_variable]
    cdef int32_t variable = self.variables.numbers.data[ground_variable]
    if found >= 0:
        value[0] = self.overlay.data[found].value
    elif variable < 0 and not self.asks_all:
        value[0] = entry(&array.start, position)
    else:
        found = self.assumed.data[ground_variable]
        if found < 0 or not self.assumptions.data[found].holds:
            return False
        self.rely_on(found)
        value[0] = self.assumptions.data[found].value
    return True


cdef inline bint _next_candidate(
    Machine self, const ArrayVariable* array, int32_t ground_variable, const Table* attribute, int64_t value
) noexcept nogil:
    """Puts in `answer` a thing whose attribute has a value, or `none`, unless both have been ruled out."""
    cdef int64_t thing
    for thing in range(array.low, attribute.size):
        if (thing < 0 or entry(attribute, thing) == value) and not self.is_ruled_out(ground_variable, thing):
            self.answer = thing
            return True
    return False


cdef inline bint _may_repeat(Machine self, int64_t rounds, int64_t* snapshot) noexcept nogil:
    """Brent's cycle detection: a loop never ends if it comes back to the state of the last snapshot."""
    if rounds < self.first_snapshot:
        return True
    if rounds & (rounds - 1) == 0:
        snapshot[0] = self.overlay.mark()
        return True
    return not self.overlay.is_as_at(snapshot[0])


cdef inline const word_t* _memo_key(Machine self, const Instruction* at) noexcept nogil:
    cdef const int32_t* parameters = self.lists.data + at.registers
    cdef int32_t i
    self.memo_key.data[0] = at.operand
    for i in range(1, self.memo.words):
        self.memo_key.data[i] = self.registers.data[parameters[i]] if i <= parameters[0] else 0
    return self.memo_key.data


cdef inline int32_t* _flat_entry(Machine self, const Instruction* at) noexcept nogil:
    cdef const int32_t* arguments = self.lists.data + at.registers
    cdef const int32_t* table = self.lists.data + at.table + 1
    cdef int32_t i, position = table[0]
    for i in range(1, 1 + arguments[0]):
        position += (self.registers.data[arguments[i]] + 1) * table[i]
    return self.flat_memo.data + position


cdef inline bint _recall(Machine self, const Instruction* at, int64_t* result) noexcept nogil:
    cdef int32_t found
    if at.table:
        found = _flat_entry(self, at)[0]
        result[0] = INT64_MIN if found == UNDEFINED else found
        return found != NOT_YET
    found = self.memo.find(_memo_key(self, at))
    if found >= 0:
        result[0] = self.memo.record(found)[0]
    return found >= 0


cdef inline int _remember(Machine self, const Instruction* at, int64_t result) except -1 nogil:
    cdef state_id added
    if at.table:
        if result == INT64_MIN or UNDEFINED < result <= INT32_MAX:
            _flat_entry(self, at)[0] = UNDEFINED if result == INT64_MIN else result
    elif self.memo.size < self.most_remembered:
        added = self.memo.insert(_memo_key(self, at))
        self.memo.record(added)[0] = result
    return 0


cdef inline int64_t _step(Machine self, int64_t cell, int64_t direction) noexcept nogil:
    if cell < 0 or direction < 0:
        return -1
    cdef int64_t across = self.steps.data[2 * direction + 1]
    if across and not 0 <= <uint32_t> cell % <uint32_t> self.columns + across < self.columns:
        return -1
    cell += self.steps.data[2 * direction] * self.columns + across
    return _if_present(self, cell) if 0 <= cell < self.rows * self.columns else -1


cdef inline int64_t _if_present(Machine self, int64_t cell) noexcept nogil:
    return cell if self.present == NULL or self.present[cell] else -1
