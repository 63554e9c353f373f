"""Collects instructions, registers and tables, and lays them out as a `Program`."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import mul

from planner.control.config import DEFAULT_CONFIG, SearchConfig
from planner.language.diagnostics import Span
from planner.language.tree import Given, Variable
from planner.machine.bytecode import OPCODES, SINK, ZERO, Instruction, Label, Program
from planner.maps.map import Table
from planner.model.problem import Problem

_NUMBERS = {name: number for number, name in enumerate(OPCODES)}
_ENDS = frozenset({"accept", "refuse", "jump", "leave"})  # They never go on to the next instruction.
# Grounding may stop at these, and come back.
_CHOICE_POINTS = frozenset({"read", "read_equals", "attribute_equals", "choose"})


class Assembler:
    def __init__(self, problem: Problem, config: SearchConfig = DEFAULT_CONFIG) -> None:
        self.problem, self.config = problem, config
        self.loops: dict[int, Span] = {}
        self.flat_entries = 0
        self.returned: set[int] = set()  # Registers for functions' results, which are copied at once.
        self._code: list[Instruction] = []
        self._registers = [0, 0]
        self._constants = {0: ZERO}
        self._tables: dict[object, tuple[int, Table, int]] = {}
        self._entries: list[tuple[int, int, list[int]]] = []

    @property
    def address(self) -> int:
        """Of the next instruction."""
        return len(self._code)

    def emit(
        self,
        opcode: str,
        result: int = SINK,
        left: int = ZERO,
        right: int = ZERO,
        operand: int | Label = 0,
        otherwise: Label | None = None,
        table: int | tuple[int, ...] = 0,
        parameters: tuple[int, ...] = (),
    ) -> int:
        self._code.append(Instruction(opcode, result, left, right, operand, otherwise, table, parameters))
        return result

    def place(self, label: Label) -> Label:
        label.address = self.address
        return label

    def register(self, value: int = 0) -> int:
        self._registers.append(value)
        return len(self._registers) - 1

    def flat_table(self, sizes: Sequence[int]) -> tuple[int, ...]:
        """Makes room for a function's results. Returns where they start, and the stride of each parameter."""
        *strides, entries = accumulate(sizes, mul, initial=1)
        self.flat_entries += entries
        return self.flat_entries - entries, *strides

    def constant(self, value: int) -> int:
        if value not in self._constants:
            self._constants[value] = self.register(value)
        return self._constants[value]

    def table(self, symbol: Variable | Given | tuple[int, ...] | None) -> int:
        """The number of the table of a variable, a list or some values. None stands for which cells are present."""
        if symbol not in self._tables:
            problem, number = self.problem, len(self._tables)
            if isinstance(symbol, Variable):
                self._tables[symbol] = (number, problem.table(symbol), first_index(problem, symbol))
            elif isinstance(symbol, Given):
                self._tables[symbol] = (number, array("q", problem.items(symbol)), 0)
            elif isinstance(symbol, tuple):
                self._tables[symbol] = (number, array("q", symbol), 0)
            else:
                self._tables[symbol] = (number, array("b", problem.map.present or b""), 0)
        return self._tables[symbol][0]

    def add_entry(self, label: int, address: int, arguments: Iterable[tuple[int, int]]) -> None:
        """`arguments` are registers, with the values to start them with."""
        self._entries.append((label, address, [part for argument in arguments for part in argument]))

    def program(self) -> Program:
        lists = [0]
        code: list[tuple[int, ...]] = []

        def listed(items: Sequence[int]) -> int:
            if not items:
                return 0
            lists.extend((len(items), *items))
            return len(lists) - len(items) - 1

        live = self._live_registers()
        for address, instruction in enumerate(self._code):
            opcode, result, left, right, operand, otherwise, table, parameters = instruction
            registers = _members(live[address]) if opcode in _CHOICE_POINTS else parameters
            operand = operand.address if isinstance(operand, Label) else operand
            target = otherwise.address if otherwise else 0
            table = table if isinstance(table, int) else listed(table)
            code.append((_NUMBERS[opcode], result, left, right, operand, target, table, listed(registers)))
        entries = [(label, address, listed(arguments)) for label, address, arguments in self._entries]
        problem = self.problem
        return Program(
            code,
            entries,
            lists,
            self._registers,
            [(table, first) for _, table, first in self._tables.values()],
            max((len(instruction.parameters) for instruction in self._code), default=0),
            self.flat_entries,
            self.loops,
            problem.rows,
            problem.columns,
            problem.domain.offsets,
            problem.map.present,
            self.config,
        )

    def _live_registers(self) -> list[int]:
        """By address, as bits: the registers that change, and that may be read before they are next set."""
        changing = sum(1 << register for register in {i.result for i in self._code} - self.returned - {SINK})
        live = [0] * (len(self._code) + 1)
        settled = False
        while not settled:
            settled = True
            for address in reversed(range(len(self._code))):
                opcode, result, left, right, _, otherwise, _, parameters = self._code[address]
                used = sum(1 << register for register in {left, right, *parameters})
                after = 0 if opcode in _ENDS else live[address + 1]
                if otherwise:
                    after |= live[otherwise.address]
                before = (after & ~(1 << result) | used) & changing
                if before != live[address]:
                    live[address], settled = before, False
        return live


def first_index(problem: Problem, variable: Variable) -> int:
    return problem.keys(variable).start if variable.index else 0


def _members(bits: int) -> list[int]:
    members = []
    while bits:
        members.append(bits.bit_length() - 1)
        bits ^= 1 << members[-1]
    return members
