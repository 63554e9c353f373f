"""Collects instructions, registers and tables, and lays them out as a `Program`."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise, takewhile
from math import prod
from operator import eq
from typing import Protocol

from planner.control.config import DEFAULT_CONFIG, SearchConfig
from planner.language.diagnostics import Span
from planner.language.tree import Expr, Given, Local, Variable
from planner.machine.bytecode import ENDS, NOWHERE, OPCODES, SINK, ZERO, Bitboard, Instruction, Label, Program
from planner.maps.map import Table
from planner.model.instance import Instance
from planner.model.tabulation import tabulate

_NUMBERS = {name: number for number, name in enumerate(OPCODES)}
# Grounding may stop at these, and come back.
_CHOICE_POINTS = frozenset({"read", "read_equals", "attribute_equals", "choose"})
_THREE_OPERANDS = frozenset({"bits_equal", "bits_less", "item_equal", "item_less"})


class Assembler:
    """A concrete program is run on whole states only, and so may use bitboards."""

    def __init__(
        self, problem: Instance, config: SearchConfig = DEFAULT_CONFIG, *, is_concrete: bool = False
    ) -> None:
        self.problem, self.config, self.is_concrete = problem, config, is_concrete
        self._line = 0
        self.loops: dict[int, Span] = {}
        self.queries: list[tuple[int, int, int]] = []  # As in `Program`.
        self.flat_sizes: list[int] = []  # By the number of a flat table.
        self.memory = {"scratch": 0, "lasting": 0}
        self.returned: set[int] = set()  # Registers for functions' results, which are copied at once.
        self._code: list[Instruction] = []
        self._registers = [0, 0, 0]
        self._constants = {0: ZERO}
        self._tables: dict[object, tuple[int, Table, int]] = {}
        self._tabulated: dict[tuple[Expr, Local], list[int | None]] = {}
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
        self._code.append(
            Instruction(opcode, result, left, right, operand, otherwise, table, parameters, self._line)
        )
        return result

    def take_back(self, address: int) -> None:
        """Drops the instructions from an address on."""
        del self._code[address:]

    @contextmanager
    def at(self, span: Span | None) -> Iterator[None]:
        """What is emitted meanwhile counts as the work of a line of the rules."""
        outer = self._line
        if span and span.source is self.problem.domain.source:
            self._line = span.line
        try:
            yield
        finally:
            self._line = outer

    def place(self, label: Label) -> Label:
        label.address = self.address
        return label

    def register(self, value: int = 0) -> int:
        self._registers.append(value)
        return len(self._registers) - 1

    def flat_table(self, ranges: Sequence[range]) -> tuple[int, ...]:
        """Makes room for a function's results, given the values of each parameter."""
        self.flat_sizes.append(prod(map(len, ranges)))
        return len(self.flat_sizes) - 1, *(part for values in ranges for part in (values.start, len(values)))

    def constant(self, value: int) -> int:
        if value not in self._constants:
            self._constants[value] = self.register(value)
        return self._constants[value]

    def is_constant(self, register: int) -> bool:
        return self._constants.get(self._registers[register]) == register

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

    def tabulated(self, expr: Expr, item: Local, values: Sequence[int]) -> list[int | None]:
        """An expression of the map for each of an item's values, with None where it is undefined."""
        if (expr, item) not in self._tabulated:
            self._tabulated[expr, item] = tabulate(self.problem.evaluator, expr, item, values, self.config)
        return self._tabulated[expr, item]

    def add_entry(self, label: int, address: int, arguments: Iterable[tuple[int, int]]) -> int:
        """`arguments` are registers, with the values to start them with. Returns the entry's number."""
        self._entries.append((label, address, [part for argument in arguments for part in argument]))
        return len(self._entries) - 1

    def program(self, boards: list[Bitboard]) -> Program:
        lists = [0]
        code: list[tuple[int, ...]] = []

        def listed(items: Sequence[int]) -> int:
            if not items:
                return 0
            lists.extend((len(items), *items))
            return len(lists) - len(items) - 1

        starts = (*self.loops, *(entry[1] for entry in self._entries), *(query[2] for query in self.queries))
        instructions, moved = self._code, {start: start for start in starts}
        if self.is_concrete:
            from planner.machine.peephole import Peephole

            constants = {register: value for value, register in self._constants.items()}
            instructions, moved = Peephole(instructions, constants, moved).shortened()
        live = [] if self.is_concrete else self._live_registers()
        # The machine makes room for flat tables from the front, so the small ones come first.
        by_size = sorted(range(len(self.flat_sizes)), key=self.flat_sizes.__getitem__)
        offsets = dict(zip(by_size, accumulate(sorted(self.flat_sizes), initial=0), strict=False))
        for address, instruction in enumerate(instructions):
            opcode, result, left, right, operand, otherwise, table, parameters, _ = instruction
            registers = _members(live[address]) if opcode in _CHOICE_POINTS else parameters
            operand = operand.address if isinstance(operand, Label) else operand
            target = otherwise.address if otherwise else NOWHERE
            table = table if isinstance(table, int) else listed((offsets[table[0]], *table[1:]))
            last = registers[0] if opcode in _THREE_OPERANDS else listed(registers)
            code.append((_NUMBERS[opcode], result, left, right, operand, target, table, last))
        entries = [(label, moved[address], listed(arguments)) for label, address, arguments in self._entries]
        problem = self.problem
        return Program(
            code,
            entries,
            self._shared() if self.is_concrete else [],
            [(first, end, moved[address]) for first, end, address in self.queries],
            lists,
            self._registers,
            [(table, first) for _, table, first in self._tables.values()],
            max((len(instruction.parameters) for instruction in self._code), default=0),
            self.memory,
            {moved[address]: span for address, span in self.loops.items()},
            problem.rows,
            problem.columns,
            problem.domain.offsets,
            problem.map.present,
            self.config,
            self.is_concrete,
            boards,
            [instruction.line for instruction in instructions],
            problem.instructions_by_line,
        )

    def _shared(self) -> list[int]:
        keys = [(), *((address, *arguments[1::2]) for _, address, arguments in self._entries)]
        return [sum(takewhile(bool, map(eq, one, other))) for one, other in pairwise(keys)]

    def _live_registers(self) -> list[int]:
        """By address, as bits: the registers that change, and that may be read before they are next set."""
        changing = sum(1 << register for register in {i.result for i in self._code} - self.returned - {SINK})
        live = [0] * (len(self._code) + 1)
        settled = False
        while not settled:
            settled = True
            for address in reversed(range(len(self._code))):
                opcode, result, left, right, _, otherwise, _, parameters, _ = self._code[address]
                used = sum(1 << register for register in {left, right, *parameters})
                after = 0 if opcode in ENDS else live[address + 1]
                if otherwise:
                    after |= live[otherwise.address]
                before = (after & ~(1 << result) | used) & changing
                if before != live[address]:
                    live[address], settled = before, False
        return live


class OpenFixpoint(Protocol):
    """A recursive function whose body is being compiled."""

    @property
    def board(self) -> Bitboard | None: ...
    def ask(self, arguments: list[int], result: int) -> int: ...


class ScalarCompiler(Protocol):
    """What the code for recursion and for words needs of the `ExpressionCompiler` that calls it."""

    assembler: Assembler
    known: dict[Expr, int]
    locals: dict[Local, int]
    fixpoints: dict[Local, OpenFixpoint]

    def constant(self, expr: Expr) -> int | None: ...
    def writes_to(self, expr: Expr) -> int: ...
    def value(self, expr: Expr, fail: Label) -> int: ...
    def require(self, test: Expr, expected: bool, otherwise: Label, fail: Label) -> None: ...
    def loop(self, local: Local, items: Expr, where: Expr, done: Label, fail: Label) -> Label: ...


def first_index(problem: Instance, variable: Variable) -> int:
    return problem.keys(variable).start if variable.index else 0


def _members(bits: int) -> list[int]:
    members = []
    while bits:
        members.append(bits.bit_length() - 1)
        bits ^= 1 << members[-1]
    return members
