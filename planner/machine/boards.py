"""Lays out a program's bitboards: those of variables, of values that the map fixes, and of the map's shape."""

from __future__ import annotations

from array import array
from collections.abc import Mapping
from functools import cached_property

from planner.language.tree import NONE, Expr, Local, Op, Type, Variable
from planner.machine.assembler import Assembler
from planner.machine.bytecode import WORD, Bitboard
from planner.maps.map import Table, new_table
from planner.model.instance import distinct
from planner.model.tabulation import work_of

_MOST_PLANES = 40
_MOST_BITS = 1 << 30  # An instruction's operand has to reach every board.


class NoBitboard(Exception):
    """A part of the rules cannot be worked out for a word of items at once, or not cheaply."""


class Boards:
    """Each board is made when it is first asked for."""

    def __init__(self, assembler: Assembler, arrays: Mapping[Variable, int]) -> None:
        self._assembler, self._problem, self._arrays = assembler, assembler.problem, arrays
        self.all: list[Bitboard] = []
        self._known: dict[object, Bitboard] = {}
        self._fixed: dict[Expr, tuple[Bitboard, Bitboard | None]] = {}

    def new(
        self, size: int, values: range = range(2), table: Table | None = None, array: int | None = None
    ) -> Bitboard:
        """A spare word lies before and after each board, so that a word may hang over either end."""
        planes = max(1, (values.stop - 1 - values.start).bit_length())
        start = self.all[-1].end if self.all else WORD
        board = Bitboard(len(self.all), start, (size // WORD + 2) * WORD, values.start, planes, table, array)
        if planes > _MOST_PLANES or board.end > _MOST_BITS:
            raise NoBitboard
        self.all.append(board)
        return board

    def _of_table(self, table: Table) -> Bitboard:
        values = distinct(table)
        return self.new(len(table), range(min(0, *values), max(values) + 1), table)

    def present(self, type: Type) -> Bitboard:
        """The items that a quantifier over a type goes through."""
        if type.name not in self._known:
            size = len(self._problem.extent(type))
            flags = self._cells if type.kind == "cell" else b"\1" * size
            self._known[type.name] = self.new(size, table=array("b", flags))
        return self._known[type.name]

    @cached_property
    def _cells(self) -> bytes:
        problem = self._problem
        return bytes(problem.map.present or b"\1" * (problem.rows * problem.columns))

    @cached_property
    def open_ways(self) -> Bitboard:
        """The cells that have a neighbour in the first direction. The boards of the other directions follow
        it, and an empty one for `none` comes before it.
        """
        problem, size = self._problem, len(self._cells)
        boards = [self.new(size)]
        for down, across in problem.domain.offsets:
            jump = down * problem.columns + across
            beyond = (bytes(abs(jump)) + self._cells + bytes(abs(jump)))[abs(jump) + jump :][:size]
            row = bytes(0 <= column + across < problem.columns for column in range(problem.columns))
            flags = int.from_bytes(beyond) & int.from_bytes(row * problem.rows)
            boards.append(self.new(size, table=array("b", flags.to_bytes(size))))
        return boards[1]

    def values_of(self, variable: Variable) -> range:
        extent = self._problem.extent(variable.type)
        return range(NONE, extent.stop) if variable.type.optional else extent

    def of_variable(self, read: Expr) -> Bitboard:
        """For a `READ` the machine keeps it up to date. A `LOOKUP` has the start values."""
        variable, key = read.variable, (read.op, read.variable)
        if key not in self._known and read.op is Op.LOOKUP:
            self._known[key] = self._of_table(self._problem.table(variable))
        elif key not in self._known:
            size = len(self._problem.keys(variable))
            self._known[key] = self.new(size, self.values_of(variable), array=self._arrays[variable])
        return self._known[key]

    def can_tabulate(self, expr: Expr, item: Local) -> bool:
        if expr.dynamic or expr.free_locals() != [item]:
            return False
        problem = self._problem
        return (
            len(problem.extent(item.type)) * work_of(problem, expr) <= self._assembler.config.most_board_work
        )

    def of_expression(self, expr: Expr, item: Local) -> tuple[Bitboard, Bitboard | None]:
        """An expression's values for every item, and the items for which it has one, unless all do."""
        if expr not in self._fixed:
            if not self.can_tabulate(expr, item):
                raise NoBitboard
            problem, size = self._problem, len(self._problem.extent(item.type))
            items = list(problem.every(item.type))
            found = dict(zip(items, self._assembler.tabulated(expr, item, items), strict=True))
            values = self._of_table(new_table([found.get(key) or 0 for key in range(size)]))
            defined = None
            if None in found.values():
                defined = self.new(
                    size, table=array("b", [found.get(key) is not None for key in range(size)])
                )
            self._fixed[expr] = values, defined
        return self._fixed[expr]
