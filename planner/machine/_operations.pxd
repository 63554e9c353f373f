# The machine's opcodes, and the operators that need more than a line. They follow `planner.language.tree.Op`.
from libc.math cimport nearbyint, sqrt
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport llabs

cdef enum Opcode:  # In the order of `planner.machine.bytecode.OPCODES`.
    ACCEPT, REFUSE, JUMP, JUMP_IF, JUMP_UNLESS, JUMP_EQUAL, JUMP_UNEQUAL, JUMP_LESS, JUMP_NOT_LESS
    CALL, LEAVE, RECALL, REMEMBER, REPEAT, CHOOSE, PROPOSE, MOVE, MOVE_AND_JUMP
    ADD_COST, WRITE, READ, READ_EQUALS, LOOKUP, ATTRIBUTE_EQUALS
    GET_SCRATCH, SET_SCRATCH, GET_LASTING, SET_LASTING
    LOAD, JUMP_IF_SET, JUMP_UNLESS_SET, STORE, DEFER, COMMIT, NEIGHBOUR, NEXT_CELL, ADVANCE, ADVANCE_AND_JUMP
    NEXT_WORD, NEXT_BIT, NEXT_BIT_AND_JUMP, COUNT_BITS, SHIFT, WORD_AND, WORD_OR, WORD_XOR
    BITS_SET, BITS_BOTH, BITS_CLEAR, BITS_EQUAL, BITS_LESS, ITEM_EQUAL, ITEM_LESS, SET_BITS
    NOT, EQ, LT, ADD, SUB, MUL, DIV, MOD, ABS, MIN, MAX, PRODUCT, RATIO, SQRT
    STEP, TURN, CELL, ROW, COLUMN, DOWN, ACROSS, DIAGONAL, DISTANCE, CHEBYSHEV


cdef inline int64_t geometry(int opcode, int32_t a, int32_t b, int32_t columns, const int32_t* steps) noexcept nogil:
    if opcode == DOWN:
        return steps[2 * a]
    if opcode == ACROSS:
        return steps[2 * a + 1]
    if opcode == DIAGONAL:
        return steps[2 * a] != 0 and steps[2 * a + 1] != 0
    cdef int64_t down = llabs(a // columns - b // columns)
    cdef int64_t across = llabs(a % columns - b % columns)
    return down + across if opcode == DISTANCE else max(down, across)


cdef inline bint arithmetic(int opcode, int64_t a, int64_t b, double unit, int64_t* result) noexcept nogil:
    """False if the result is undefined. `unit` is a fixed-point 1. Rules that could overflow have been refused."""
    cdef int64_t value
    cdef bint signs_differ = (a < 0) != (b < 0)
    if (b == 0 and opcode in (DIV, RATIO)) or (a < 0 and opcode == SQRT):
        return False
    if opcode == DIV:
        value = a // b - (signs_differ and a % b != 0)
    elif opcode == ABS:
        value = llabs(a)
    elif opcode == PRODUCT:
        value = rounded(<double> a * <double> b / unit)
    elif opcode == RATIO:
        value = rounded(<double> a / <double> b * unit)
    else:
        value = rounded(sqrt(<double> a / unit) * unit)
    result[0] = value
    return True


cdef inline int64_t remainder(int64_t a, int64_t b) noexcept nogil:
    """It has the sign of `b`, which is not 0."""
    cdef int64_t rest = a % b
    return rest + (b & -<int64_t> ((rest != 0) & ((rest ^ b) < 0)))


cdef inline int64_t rounded(double value) noexcept nogil:
    return <int64_t> nearbyint(value)
