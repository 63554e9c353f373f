"""Runs moves on a single state, which it changes in place."""

cimport cython
from cpython.buffer cimport PyBUF_CONTIG, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int8_t, int32_t, int64_t

from planner.containers._vectors cimport Ints
from planner.machine._machine cimport ACCEPTED, Machine
from planner.machine._overlay cimport Write
from planner.machine._variables cimport ArrayVariable, Variables, entry

from planner.control._meter import Meter

cdef enum:
    APPLIED = -1


class _NoLimits:
    def check(self):
        pass


@cython.final
cdef class StepMachine:
    """With no variables, the machine reads everything from the arrays' start values. So they are the state.

    The program's last entry tests the goal, and the last array is where a refused move leaves its reason.
    An action's number is worked out from `actions`, which has for each move in turn its base, a count, and
    that many triples: an array and an index that hold a cell, and a stride. `cell_numbers` renumbers the cell.
    """

    cdef tuple arguments
    cdef Machine machine
    cdef Variables variables
    cdef Ints actions, cell_numbers
    cdef int32_t reason_variable
    cdef readonly int64_t cost  # Of the last move that applied.

    def __init__(self, program, arrays, actions, cell_numbers):
        self.arguments = program, arrays, actions, cell_numbers
        self.variables = Variables(arrays)
        self.machine = Machine(program, self.variables, Meter(_NoLimits()))
        self.actions, self.cell_numbers = Ints(actions), Ints(cell_numbers)
        self.reason_variable = self.variables.numbers.size - 1

    def __reduce__(self):
        return StepMachine, self.arguments

    def attempt(self, int32_t move):
        """Returns -1 if a move applies, and else its reason, or 0 if it left none. The state stays as it is."""
        if self.machine.run(self.machine.enter(move)) == ACCEPTED:
            self.cost = self.machine.answer
            return APPLIED
        cdef int32_t written = self.machine.overlay.latest.data[self.reason_variable]
        return self.machine.overlay.data[written].value if written >= 0 else 0

    def commit(self):
        """Makes the move that was just attempted."""
        cdef const Write* write
        cdef const ArrayVariable* array
        cdef int32_t position
        for position in range(self.machine.overlay.size):
            write = self.machine.overlay.data + position
            array = self.variables.arrays.data + write.array
            (<int64_t*> array.start.items)[write.ground_variable - array.offset] = write.value

    def agrees_with(self, StepMachine other):
        """Whether the moves that both have just attempted cost the same and write the same."""
        cdef int32_t position, size = self.machine.overlay.size
        cdef const Write* ours
        cdef const Write* theirs
        if self.cost != other.cost or size != other.machine.overlay.size:
            return False
        for position in range(size):
            ours, theirs = self.machine.overlay.data + position, other.machine.overlay.data + position
            if ours.ground_variable != theirs.ground_variable or ours.value != theirs.value:
                return False
        return True

    def first_value(self):
        """What the first ground variable would hold after the move that was just attempted."""
        cdef int32_t written = self.machine.overlay.latest.data[0]
        if written < 0:
            return entry(&self.variables.arrays.data[0].start, 0)
        return self.machine.overlay.data[written].value

    def is_goal(self):
        return self.machine.run(self.machine.enter(self.machine.entries.size - 1)) == ACCEPTED

    def mark_applicable(self, mask):
        """Marks the actions that apply in an int8 array of zeros, and returns how many there are."""
        cdef Py_buffer buffer  # A typed memoryview would add seconds to the build.
        PyObject_GetBuffer(mask, &buffer, PyBUF_CONTIG)
        try:
            return self.mark_in(<int8_t*> buffer.buf)
        finally:
            PyBuffer_Release(&buffer)

    cdef int32_t mark_in(self, int8_t* mask) except -1:
        cdef const int32_t* at = self.actions.data
        cdef int32_t move, action, applicable = 0
        for move in range(self.machine.entries.size - 1):
            action = self.action_at(at)
            at += 2 + 3 * at[1]
            if self.machine.run(self.machine.enter(move)) == ACCEPTED:
                mask[action] = True
                applicable += 1
        return applicable

    def move_for(self, int32_t action):
        """The move that an action stands for now, or None."""
        cdef const int32_t* at = self.actions.data
        cdef int32_t move
        for move in range(self.machine.entries.size - 1):
            if self.action_at(at) == action:
                return move
            at += 2 + 3 * at[1]
        return None

    def action_numbers(self):
        """For each move, the action that stands for it now."""
        cdef const int32_t* at = self.actions.data
        numbers = []
        for _ in range(self.machine.entries.size - 1):
            numbers.append(self.action_at(at))
            at += 2 + 3 * at[1]
        return numbers

    cdef inline int32_t action_at(self, const int32_t* at) noexcept:
        cdef int32_t action = at[0], part
        cdef int64_t cell
        for part in range(2, 2 + 3 * at[1], 3):
            cell = entry(&self.variables.arrays.data[at[part]].start, at[part + 1])
            action += at[part + 2] * self.cell_numbers.data[cell]
        return action
