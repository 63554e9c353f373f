"""A register machine that runs the rules, on a whole state or on one that is filled in as it asks."""

cimport cython
from libc.stdint cimport INT32_MAX, INT64_MIN, int32_t, int64_t, uint32_t

from planner.control._meter cimport Meter
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport state_id, word_t
from planner.containers._vectors cimport Ints, Longs, Vector, Words, filled_ints, filled_longs
from planner.machine._bitboards cimport Planes, bits_below, count_bits, equal_to, less_than, lowest_bit, window
from planner.machine._operations cimport Opcode, arithmetic, geometry, remainder
from planner.machine._overlay cimport Overlay, Write
from planner.machine._valuation cimport Valuation
from planner.machine._variables cimport ArrayVariable, Table, Tables, Variables, entry, table_of

from planner.language import tree

cdef extern from * nogil:
    """
    #if defined(_MSC_VER)
    #include <intrin.h>
    #define planner_add_atomically(count, amount) _InterlockedExchangeAdd64(count, amount)
    #else
    #define planner_add_atomically(count, amount) __atomic_fetch_add(count, amount, __ATOMIC_RELAXED)
    #endif
    """
    void add_atomically "planner_add_atomically" (int64_t* count, int64_t amount) noexcept

cdef enum:
    NOT_YET = -0x7FFFFFFF  # In a flat table.
    UNDEFINED = -0x7FFFFFFE
    FLAT_AT_ONCE = 1 << 16  # Entries. Later ones are hashed, until results are so many that the room pays.
    FLAT_PER_RESULT = 32
    INSTRUCTIONS_PER_TICK = 12
    GOES_ON = 8  # From `run_long`, which may also give an `Outcome`.
    JUMPS = 9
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
        self.jumps = Ints([down * self.columns + across for down, across in program.offsets])
        if program.present is not None:
            self.present = <bytes> program.present
        self.most_cost, self.unit = tree.LARGEST, tree.SCALE
        self.overlay = Overlay(variables.numbers.size)
        self.scratch, self.lasting = Overlay(program.memory["scratch"]), filled_longs(program.memory["lasting"], 0)
        self.memo = StateRegistry(1 + program.most_parameters, 1, meter)
        self.memo_key, self.flat_memo = Words(self.memo.words), Ints()
        self.assumptions, self.assumed = Assumptions(), filled_ints(variables.numbers.size, -1)
        self.endless, self.proposed = -1, Ints()
        self.most_remembered = program.config.most_remembered
        self.first_snapshot = 1 << program.config.first_snapshot_bits
        self.valuation = Valuation(variables, program.boards) if program.is_concrete else None
        self.deferred = Overlay(variables.numbers.size if program.is_concrete else 0)
        self.lines, self.next_sample = Ints(program.lines), SAMPLE_INTERVAL
        self.work_by_line = <int64_t*> table_of(program.work_by_line, 0).items

    def fork(self, Meter meter):
        cdef Machine machine = Machine(self.program, self.variables, meter)
        machine.origin = self.origin or self
        return machine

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
        cdef const Instruction* at = code + address
        cdef int64_t* registers = self.registers.data
        cdef const Table* table
        cdef const ArrayVariable* array
        cdef int64_t a, b, result, due = self.next_sample
        cdef int32_t opcode, outcome
        cdef bint go_on
        cdef const int64_t* values = NULL
        cdef word_t* boards = NULL
        cdef const Planes* planes
        cdef const ArrayVariable* arrays = self.variables.arrays.data
        if self.valuation is not None:
            values, boards = self.valuation.now.data, self.valuation.bitboards.words.data
        self.last_due = due
        while True:  # Each test compares the opcode with constants, so that the chain becomes a table of jumps.
            due -= 1
            opcode, a, b, go_on, result = at.opcode, registers[at.left], registers[at.right], True, 0
            if opcode == Opcode.ACCEPT or opcode == Opcode.REFUSE:
                self.answer = a
                outcome = ACCEPTED if at.opcode == Opcode.ACCEPT else REFUSED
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
                registers[at.result] = at + 1 - code
                at = code + at.operand
                continue
            elif opcode == Opcode.LEAVE:
                at = code + a
                continue
            elif opcode == Opcode.MOVE:
                result = a
            elif opcode == Opcode.MOVE_AND_JUMP:
                go_on, result = False, a
            elif opcode == Opcode.RECALL:  # Jumps if the function is known to have a value.
                a = _flat_position(self, at, a, b)
                if <word_t> a < <word_t> self.flat_memo.size:
                    result = self.flat_memo.data[a]
                    go_on = result <= UNDEFINED
                    if go_on:
                        result = INT64_MIN if result == UNDEFINED else 0
                else:
                    go_on = self.run_long(at, a, b) == GOES_ON
                    result = registers[at.result]
            elif opcode == Opcode.REPEAT:
                go_on = a < self.first_snapshot or _may_repeat(self, a, registers + at.result)
                if not go_on and self.endless < 0:
                    _note_endless(self, at - code)
                result = registers[at.result]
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
                array = arrays + at.operand
                a -= array.start.low
                go_on = <word_t> a < <word_t> array.start.size
                result = values[array.offset + a] if go_on else 0
            elif opcode == Opcode.JUMP_IF_SET:  # These two load a value, and also jump if there is none.
                array = arrays + at.operand
                a -= array.start.low
                result = values[array.offset + a] if <word_t> a < <word_t> array.start.size else -1
                go_on = result == 0
            elif opcode == Opcode.JUMP_UNLESS_SET:
                array = arrays + at.operand
                a -= array.start.low
                result = values[array.offset + a] if <word_t> a < <word_t> array.start.size else 0
                go_on = result != 0
            elif opcode == Opcode.STORE:
                array = arrays + at.operand
                a -= array.start.low
                go_on = 0 <= a < array.start.size and 0 <= b - array.low < array.size
                if go_on:
                    _store(self, at.operand, array.offset + a, b)
            elif opcode == Opcode.ADVANCE:
                go_on = a < b
                result = a + go_on
            elif opcode == Opcode.ADVANCE_AND_JUMP:
                go_on = a >= b
                result = a if go_on else a + 1
            elif opcode == Opcode.NEXT_WORD:  # Moves a position on, and gives the items that there are from there.
                registers[at.left] = a + 64
                go_on = a + 64 < b
                result = window(boards, ~<word_t> 0, at.operand + a + 64) if go_on else 0
            elif opcode == Opcode.NEXT_BIT:  # Takes the first item out of a word.
                go_on = a != 0
                result = b + lowest_bit(a) if go_on else 0
                registers[at.left] = a & (<word_t> a - 1)
            elif opcode == Opcode.NEXT_BIT_AND_JUMP:
                go_on = a == 0
                result = 0 if go_on else b + lowest_bit(a)
                registers[at.left] = a & (<word_t> a - 1)
            elif opcode == Opcode.NEIGHBOUR:
                result = _neighbour(self, boards, at, a, b)
            elif opcode == Opcode.NEXT_CELL:
                result = _neighbour(self, boards, at, a, b)
                go_on = result >= 0
            elif opcode == Opcode.COUNT_BITS:
                result = b + count_bits(a)
            elif opcode == Opcode.SHIFT:  # A position, by a direction.
                result = a + self.jumps.data[b] if 0 <= b < self.directions else a
            elif opcode == Opcode.WORD_AND:
                result = a & b
            elif opcode == Opcode.WORD_OR:
                result = a | b
                go_on = _passes(at, result)
            elif opcode == Opcode.WORD_XOR:
                result = a ^ b
                go_on = _passes(at, result)
            elif opcode == Opcode.BITS_SET:  # These seven keep some items of a word, which starts at position `b`.
                result = window(boards, a, at.operand + b)
                go_on = _passes(at, result)
            elif opcode == Opcode.BITS_BOTH:
                result = window(boards, window(boards, a, at.table + b), at.operand + b)
                go_on = _passes(at, result)
            elif opcode == Opcode.BITS_CLEAR:
                result = a ^ window(boards, a, at.operand + b)
                go_on = _passes(at, result)
            elif opcode == Opcode.BITS_EQUAL:
                planes = self.valuation.bitboards.data + at.table
                result = equal_to(boards, planes, a, at.operand + b, registers[at.registers])
                go_on = _passes(at, result)
            elif opcode == Opcode.BITS_LESS:
                planes = self.valuation.bitboards.data + at.table
                result = less_than(boards, planes, a, at.operand + b, registers[at.registers])
                go_on = _passes(at, result)
            elif opcode == Opcode.ITEM_EQUAL:
                b = registers[at.registers] - at.operand - b
                result = a & (<word_t> 1 << b) if 0 <= b < 64 else 0
                go_on = _passes(at, result)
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
            elif opcode == Opcode.MOD:
                go_on = b != 0
                result = remainder(a, b) if go_on else 0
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
            elif opcode == Opcode.ROW:
                go_on, result = a >= 0, <uint32_t> a // <uint32_t> self.columns
            elif opcode == Opcode.COLUMN:
                go_on, result = a >= 0, <uint32_t> a % <uint32_t> self.columns
            elif opcode in (Opcode.DOWN, Opcode.ACROSS, Opcode.DIAGONAL, Opcode.DISTANCE, Opcode.CHEBYSHEV):
                go_on = a >= 0 and b >= 0
                result = geometry(at.opcode, a, b, self.columns, self.steps.data) if go_on else 0
            else:
                outcome = self.run_long(at, a, b)
                if outcome != GOES_ON and outcome != JUMPS:
                    break
                go_on, result = outcome == GOES_ON, registers[at.result]
            registers[at.result] = result
            if go_on:
                at += 1
                continue
            if due <= 0:  # Every loop comes through here.
                due = self.sample(at, due)
            at = code + at.otherwise
        self.next_sample = self.sample(at, due) if due <= 0 else due
        self.meter.tick(1 + (self.last_due - self.next_sample) // INSTRUCTIONS_PER_TICK)
        return outcome

    cdef int run_long(self, const Instruction* at, int64_t a, int64_t b) except -1 nogil:
        """Runs one of the instructions that take many steps. They stand apart so that `run` keeps its registers."""
        cdef const Table* table
        cdef const ArrayVariable* array
        cdef int32_t opcode = at.opcode, address = at - self.code.data
        cdef int64_t result = 0
        cdef bint go_on = True
        cdef int32_t found
        if opcode == Opcode.RECALL:
            found = self.memo.find(_memo_key(self, at))
            result = self.memo.record(found)[0] if found >= 0 else 0
            go_on = found < 0 or result == INT64_MIN
        elif opcode == Opcode.REMEMBER:
            result = a
            _remember(self, at, a)
        elif opcode == Opcode.CHOOSE:
            self.resume = address
            return ASKS_EITHER
        elif opcode == Opcode.PROPOSE:
            if a >= 0:
                self.proposed.push(a)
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
                self.asked, self.answer, self.resume = array.offset + a, b, address
                return ASKS_VALUE if opcode == Opcode.READ else ASKS_EQUALS
        elif opcode == Opcode.ATTRIBUTE_EQUALS:  # Of the thing that a variable holds.
            array, table = self.variables.arrays.data + at.operand, self.tables.data + at.table
            a -= array.start.low
            go_on = 0 <= a < array.start.size
            if go_on and _read(self, array, a, &result):
                go_on = result >= 0
                result = go_on and entry(table, result) == b
            elif go_on and _next_candidate(self, array, array.offset + a, table, b):
                self.asked, self.resume = array.offset + a, address
                return ASKS_EQUALS
            else:
                result = False
        elif opcode == Opcode.DEFER:
            array = self.variables.arrays.data + at.operand
            a -= array.start.low
            go_on = 0 <= a < array.start.size and 0 <= b - array.low < array.size
            go_on = go_on and _defer(self.deferred, at.operand, array.offset + a, b)
        elif opcode == Opcode.COMMIT:
            _commit(self)
        else:
            go_on = arithmetic(opcode, a, b, self.unit, &result)
        self.registers.data[at.result] = result
        return GOES_ON if go_on else JUMPS

    cdef int64_t sample(self, const Instruction* at, int64_t due) except -1 nogil:
        """Notes the line of the instruction at which `due` came to 0, pays the meter, and returns a new `due`.

        No jump has been taken since that instruction, so it lies just so far before this one.
        """
        cdef int64_t executed = self.last_due - due
        while due <= 0:
            add_atomically(self.work_by_line + self.lines.data[max(0, at - self.code.data + due)], SAMPLE_INTERVAL)
            due += SAMPLE_INTERVAL
        self.last_due = due + executed % INSTRUCTIONS_PER_TICK
        self.meter.tick(executed // INSTRUCTIONS_PER_TICK)
        return due


cdef inline bint _passes(const Instruction* at, int64_t word) noexcept nogil:
    """A filter that has somewhere to jump to goes there if no item is left."""
    return at.otherwise < 0 or word != 0


cdef inline int _store(Machine self, int32_t array, int32_t ground_variable, int64_t value) except -1 nogil:
    if self.valuation.now.data[ground_variable] != value:
        self.overlay.write(array, ground_variable, value)
        self.valuation.assign(array, ground_variable, value)
    return 0


cdef inline int _defer(Overlay deferred, int32_t array, int32_t ground_variable, int64_t value) except -1 nogil:
    """False if another value is waiting for the same place."""
    cdef int32_t earlier = deferred.latest.data[ground_variable]
    if earlier >= 0:
        return deferred.data[earlier].value == value
    deferred.write(array, ground_variable, value)
    return True


cdef inline int _commit(Machine self) except -1 nogil:
    cdef const Write* write
    cdef int32_t position
    for position in range(self.deferred.size):
        write = self.deferred.data + position
        _store(self, write.array, write.ground_variable, write.value)
    self.deferred.undo_to(0)
    return 0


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


cdef int _note_endless(Machine self, int32_t address) except -1 with gil:
    """Forks on other threads tell the same origin."""
    self.endless = (self.origin or self).endless = address
    return 0


cdef inline bint _may_repeat(Machine self, int64_t rounds, int64_t* snapshot) noexcept nogil:
    """Brent's cycle detection: a loop never ends if it comes back to the state of the last snapshot."""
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


cdef inline int64_t _flat_position(Machine self, const Instruction* at, word_t first, word_t second) noexcept nogil:
    """Negative if the function has no flat table, or an argument lies outside it. It has at least two."""
    cdef const int32_t* arguments = self.lists.data + at.registers
    cdef const int32_t* table = self.lists.data + at.table
    cdef word_t digit, position
    cdef int32_t i
    if not at.table:
        return -1
    first, second = first - table[2], second - table[4]
    if first >= <word_t> table[3] or second >= <word_t> table[5]:
        return -1
    position = first * table[5] + second
    for i in range(3, 1 + arguments[0]):
        digit = self.registers.data[arguments[i]] - table[2 * i]
        if digit >= <word_t> table[2 * i + 1]:
            return -1
        position = position * table[2 * i + 1] + digit
    return table[1] + position


cdef inline int _remember(Machine self, const Instruction* at, int64_t result) except -1 nogil:
    cdef state_id added
    cdef const int32_t* arguments = self.lists.data + at.registers
    cdef int64_t position = _flat_position(self, at, self.registers.data[arguments[1]], self.registers.data[at.right])
    self.remembered += 1
    if 0 <= position < FLAT_AT_ONCE + FLAT_PER_RESULT * self.remembered:
        while self.flat_memo.size <= position:
            self.flat_memo.push(NOT_YET)
        if result == INT64_MIN or UNDEFINED < result <= INT32_MAX:
            self.flat_memo.data[position] = UNDEFINED if result == INT64_MIN else result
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


cdef inline int64_t _neighbour(
    Machine self, const word_t* boards, const Instruction* at, int64_t cell, int64_t direction
) noexcept nogil:
    """A step, by the bitboards of the open ways. Their bits are clear for a cell or a direction that is `none`."""
    cdef int64_t bit = at.operand + direction * at.table + cell
    return cell + self.jumps.data[direction] if boards[bit >> 6] >> (bit & 63) & 1 else -1


cdef inline int64_t _if_present(Machine self, int64_t cell) noexcept nogil:
    return cell if self.present == NULL or self.present[cell] else -1
