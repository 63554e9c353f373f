"""The machine's memory for what is no part of a state, and the writes of a `together`, which wait there."""

from planner.language.tree import LARGEST, Variable
from planner.machine.assembler import Assembler, first_index
from planner.machine.bytecode import ZERO, Label

_PRESENT = LARGEST + 1  # Is added to a value that waits, so that none of them is 0.


class ScratchArray:
    """All zeros at the start of each move, or, if it `lasts`, of the machine's first. No index is checked."""

    def __init__(self, assembler: Assembler, size: int, *, lasts: bool = False) -> None:
        self._assembler, self._memory = assembler, "lasting" if lasts else "scratch"
        self._start = assembler.memory[self._memory]
        assembler.memory[self._memory] += size

    def get(self, index: int = ZERO, result: int | None = None) -> int:
        result = self._assembler.register() if result is None else result
        return self._assembler.emit(f"get_{self._memory}", result, index, operand=self._start)

    def set(self, value: int, index: int = ZERO) -> None:
        self._assembler.emit(f"set_{self._memory}", left=index, right=value, operand=self._start)


class WaitingWrites:
    """To one variable: the value for each index, and a list of the indices that have one."""

    def __init__(self, assembler: Assembler, variable: Variable) -> None:
        self._assembler, size = assembler, len(assembler.problem.keys(variable))
        self._first = first_index(assembler.problem, variable)
        self._keys = assembler.constant(self._first), assembler.constant(self._first + size)
        self._values, self._listed = ScratchArray(assembler, size), ScratchArray(assembler, size)
        self._count = assembler.emit("move", assembler.register(), ZERO)

    def _position(self, index: int) -> int:
        assembler = self._assembler
        return assembler.emit("sub", assembler.register(), index, self._keys[0]) if self._first else index

    def add(self, index: int, value: int, refuse: Label) -> None:
        assembler, emit, end = self._assembler, self._assembler.emit, Label()
        emit("jump_less", left=index, right=self._keys[0], otherwise=refuse)
        emit("jump_not_less", left=index, right=self._keys[1], otherwise=refuse)
        position = self._position(index)
        old, new = (
            self._values.get(position),
            emit("add", assembler.register(), value, assembler.constant(_PRESENT)),
        )
        emit("jump_equal", left=old, right=new, otherwise=end)
        emit("jump_if", left=old, otherwise=refuse)
        self._values.set(new, position)
        self._listed.set(index, self._count)
        emit("add", self._count, self._count, assembler.constant(1))
        assembler.place(end)

    def take(self, none_left: Label) -> tuple[int, int]:
        """Takes one out, and returns the registers of its index and its value."""
        assembler, emit = self._assembler, self._assembler.emit
        emit("jump_unless", left=self._count, otherwise=none_left)
        emit("sub", self._count, self._count, assembler.constant(1))
        index = self._listed.get(self._count)
        position = self._position(index)
        value = emit("sub", assembler.register(), self._values.get(position), assembler.constant(_PRESENT))
        self._values.set(ZERO, position)
        return index, value
