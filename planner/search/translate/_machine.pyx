"""A register machine that runs the rules, on a whole state or on one that is filled in as it asks."""

cimport cython
from libc.math cimport nearbyint, sqrt
from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.stdlib cimport llabs

from planner.search.containers._vectors cimport Ints, Longs, Meter
from planner.search.translate._variables cimport Family, Table, Variables, entry, get, table_of

from planner.language import tree

OPCODES = (
    "accept refuse jump jump_if jump_unless jump_equal jump_unequal call leave abandon move write read lookup "
    "not eq lt add sub mul div mod abs min max product ratio sqrt "
    "step turn cell row column down across diagonal distance chebyshev"
).split()

cdef enum:  # In the order of OPCODES. The operators are those of `planner.language.tree.Op`.
    ACCEPT, REFUSE, JUMP, JUMP_IF, JUMP_UNLESS, JUMP_EQUAL, JUMP_UNEQUAL, CALL, LEAVE, ABANDON, MOVE, WRITE
    READ, LOOKUP, NOT, EQ, LT, ADD, SUB, MUL, DIV, MOD, ABS, MIN, MAX, PRODUCT, RATIO, SQRT
    STEP, TURN, CELL, ROW, COLUMN, DOWN, ACROSS, DIAGONAL, DISTANCE, CHEBYSHEV

cdef int64_t LARGEST = tree.LARGEST
cdef double SCALE = tree.SCALE


@cython.final
cdef class Machine:
    """Runs a `planner.search.translate.programs.Program`.

    `run` ends in one of three ways. REFUSED. ACCEPTED, with `answer` and with `writes`, which holds a family,
    an index and a value for each effect. Or it ASKS for the variable `asked`, whose entry in `codes` is -1;
    set that, and go on from `resume`. While `state` is set, variables are read from there instead.
    """

    def __init__(self, program, Variables variables, Meter meter):
        self.program = program
        self.variables = variables
        self.meter = meter
        self.code = Ints(program.code)
        self.registers = Longs(program.registers)
        self.codes, self.writes, self.tables = Ints(), Longs(), Longs()
        self.tables.resize(len(program.tables) * sizeof(Table) // 8)
        for position, (values, low) in enumerate(program.tables):
            (<Table*> self.tables.data)[position] = table_of(values, low)
        self.rows, self.columns, self.directions = program.rows, program.columns, len(program.offsets)
        self.steps = Ints([part for offset in program.offsets for part in offset])
        if program.present is not None:
            self.present = <bytes> program.present
        self.count = len(program.entries)
        headers, arguments = [], []
        for label, address, loads in program.entries:
            first = 4 * self.count + len(arguments)
            arguments += [part for load in loads for part in load]
            headers += [label, address, first, 4 * self.count + len(arguments)]
        self.entries = Ints(headers + arguments)
        self.prepare()

    cdef int prepare(self) except -1:
        """Makes room in `codes` for variables that are new."""
        while self.codes.size < self.variables.count:
            self.codes.push(-1)
        return 0

    cdef int64_t step(self, int64_t cell, int64_t direction) noexcept:
        if cell < 0 or direction < 0:
            return -1
        cdef int64_t across = self.steps.data[2 * direction + 1]
        if across and not 0 <= <uint32_t> cell % <uint32_t> self.columns + across < self.columns:
            return -1
        cell += self.steps.data[2 * direction] * self.columns + across
        return cell if 0 <= cell < self.rows * self.columns and (not self.present or self.present[cell]) else -1

    cdef int run(self, int32_t address) except -1:
        cdef const Instruction* program = <const Instruction*> self.code.data
        cdef const Instruction* at
        cdef int64_t* registers = self.registers.data
        cdef const Table* table
        cdef const Family* family
        cdef int64_t a, b, result = 0
        cdef int32_t opcode, number, code
        cdef bint defined
        self.writes.resize(0)
        while True:
            at = program + address
            address += 1
            opcode, a, b, defined = at.opcode, registers[at.left], registers[at.right], True
            if opcode == ACCEPT:
                self.answer = a
                return ACCEPTED
            elif opcode == REFUSE:
                return REFUSED
            elif opcode == JUMP:
                self.meter.tick(1)  # Every loop comes through here.
                defined = False
            elif opcode == JUMP_IF:
                defined = a == 0
            elif opcode == JUMP_UNLESS:
                defined = a != 0
            elif opcode == JUMP_EQUAL:
                defined = a != b
            elif opcode == JUMP_UNEQUAL:
                defined = a == b
            elif opcode == CALL:  # Nothing is recursive, so each function has one register to return by.
                result, address = address, at.operand
            elif opcode == LEAVE:
                address = a
            elif opcode == ABANDON:
                address = program[a - 1].otherwise
            elif opcode == MOVE:
                result = a
            elif opcode == WRITE:
                table = &self.variables.family(at.operand).start
                defined = 0 <= a - table.low < table.size
                self.writes.push(at.operand)
                self.writes.push(a)
                self.writes.push(b)
            elif opcode == READ:
                family = self.variables.family(at.operand)
                a -= family.start.low
                defined = 0 <= a < family.start.size
                number = family.numbers[a] if defined else -1
                if number >= 0:
                    code = get(self.bits + number, self.state) if self.state else self.codes.data[number]
                    if code < 0:
                        self.asked, self.resume = number, address - 1
                        return ASKS
                    result = self.variables.decode(number, code)
                elif defined:
                    result = entry(&family.start, a)
            elif opcode == LOOKUP:
                table = <const Table*> self.tables.data + at.operand
                defined = 0 <= a - table.low < table.size
                result = entry(table, a - table.low) if defined else 0
            elif opcode == NOT:
                result = a == 0
            elif opcode == EQ:
                result = a == b
            elif opcode == LT:
                result = a < b
            elif opcode == STEP:
                result = self.step(a, b)
            elif opcode == TURN:
                result = (a + at.operand) & (self.directions - 1) if a >= 0 else -1
            elif opcode == CELL:
                result = a * self.columns + b if 0 <= a < self.rows and 0 <= b < self.columns else -1
                if result >= 0 and self.present and not self.present[result]:
                    result = -1
            elif opcode in (ROW, COLUMN, DOWN, ACROSS, DIAGONAL, DISTANCE, CHEBYSHEV):
                defined = a >= 0 and b >= 0
                result = _geometry(opcode, a, b, self.columns, self.steps.data) if defined else 0
            else:
                defined = _arithmetic(opcode, a, b, &result)
            registers[at.result] = result
            if not defined:
                address = at.otherwise


cdef inline int64_t _geometry(int opcode, int64_t a, int64_t b, int64_t columns, const int32_t* steps) noexcept:
    if opcode == ROW:
        return a // columns
    if opcode == COLUMN:
        return a % columns
    if opcode in (DOWN, ACROSS):
        return steps[2 * a + (opcode == ACROSS)]
    if opcode == DIAGONAL:
        return steps[2 * a] != 0 and steps[2 * a + 1] != 0
    cdef int64_t down = llabs(a // columns - b // columns), across = llabs(a % columns - b % columns)
    return down + across if opcode == DISTANCE else max(down, across)


cdef inline bint _arithmetic(int opcode, int64_t a, int64_t b, int64_t* result) noexcept:
    """False if the result is undefined."""
    cdef int64_t value
    if (b == 0 and opcode in (DIV, MOD, RATIO)) or (a < 0 and opcode == SQRT):
        return False
    if opcode == ADD:
        value = a + b
    elif opcode == SUB:
        value = a - b
    elif opcode == MUL:
        value = a * b if -9e18 < <double> a * <double> b < 9e18 else _rounded(<double> a * <double> b)
    elif opcode == DIV:
        value = a // b - (a % b != 0 and (a < 0) != (b < 0))
    elif opcode == MOD:
        value = a % b + (b if a % b != 0 and (a < 0) != (b < 0) else 0)
    elif opcode == ABS:
        value = llabs(a)
    elif opcode == MIN:
        value = min(a, b)
    elif opcode == MAX:
        value = max(a, b)
    elif opcode == PRODUCT:
        value = _rounded(<double> a * <double> b / SCALE)
    elif opcode == RATIO:
        value = _rounded(<double> a / <double> b * SCALE)
    else:
        value = _rounded(sqrt(<double> a / SCALE) * SCALE)
    result[0] = max(-LARGEST, min(LARGEST, value))
    return True


cdef inline int64_t _rounded(double value) noexcept:
    return <int64_t> nearbyint(max(-9e18, min(9e18, value)))
