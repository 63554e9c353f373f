"""Compiles expressions to the instructions of the core's register machine."""

from array import array
from collections.abc import Mapping

from planner.language.tree import FALSE, NONE, QUANTIFIERS, TRUE, Expr, Function, Given, Local, Op, Variable
from planner.maps.map import Table
from planner.model.frames import Undefined
from planner.model.problem import Problem
from planner.search.translate._machine import OPCODES

_OPCODES = {name: number for number, name in enumerate(OPCODES)}
_WIDTH = 6  # Fields of an instruction.
_SINK, _ZERO = 0, 1  # Registers: for results that nobody wants, and for operands that nobody gives.
_COMBINED = {Op.SUM: "add", Op.LEAST: "min", Op.GREATEST: "max"}


class Label:
    """An address that may not be known yet."""

    address = 0


class Assembler:
    """Emits code for one problem. `value` returns the register that will hold an expression's value."""

    def __init__(self, problem: Problem, families: Mapping[Variable, int]) -> None:
        self.problem = problem
        self.families = families
        self.registers = [0, 0]
        self.tables: list[tuple[Table, int]] = []
        self.known: dict[Expr, int] = {}  # What is already in a register whenever control gets here.
        self._code: list[int | Label] = []
        self._constants = {0: _ZERO}
        self._locals: dict[Local, int] = {}
        self._tables: dict[object, int] = {}
        self._folded: dict[Expr, int | None] = {}
        self._functions: dict[Function, tuple[Label, int, int]] = {}

    def finish(self) -> list[int]:
        """The code, with the bodies of the functions that it calls."""
        done = 0
        while done < len(self._functions):
            function, (entry, link, result) = list(self._functions.items())[done]
            failed, self.known = Label(), {}
            self.place(entry)
            self.emit("move", result, self.value(function.body, failed))
            self.emit("leave", left=link)
            self.place(failed)
            self.emit("abandon", left=link)
            done += 1
        return [field.address if isinstance(field, Label) else field for field in self._code]

    def emit(
        self,
        opcode: str,
        result: int = _SINK,
        left: int = _ZERO,
        right: int = _ZERO,
        operand: int | Label = 0,
        otherwise: int | Label = 0,
    ) -> int:
        self._code += (_OPCODES[opcode], result, left, right, operand, otherwise)
        return result

    def place(self, label: Label) -> int:
        label.address = len(self._code) // _WIDTH
        return label.address

    def register(self, value: int = 0) -> int:
        self.registers.append(value)
        return len(self.registers) - 1

    def constant(self, value: int) -> int:
        if value not in self._constants:
            self._constants[value] = self.register(value)
        return self._constants[value]

    def local(self, local: Local) -> int:
        if local not in self._locals:
            self._locals[local] = self.register()
        return self._locals[local]

    def require(self, test: Expr, expected: bool, otherwise: Label, fail: Label) -> None:
        """Goes on if a test has the expected value. Goes to `fail` if it has none."""
        if test.op is Op.NOT:
            self.require(test.args[0], not expected, otherwise, fail)
        elif test.op is Op.EQ:
            left, right = (self.value(arg, fail) for arg in test.args)
            self.emit(
                "jump_unequal" if expected else "jump_equal", left=left, right=right, otherwise=otherwise
            )
        elif test.op is Op.DEFINED and expected:
            self.value(test.args[0], otherwise)
        else:
            self.emit(
                "jump_unless" if expected else "jump_if", left=self.value(test, fail), otherwise=otherwise
            )

    def value(self, expr: Expr, fail: Label) -> int:
        if expr.op is Op.CONST:
            return self.constant(expr.ref)
        if expr.op is Op.LOCAL:
            return self.local(expr.ref)
        if expr not in self.known:
            if not expr.dynamic and not expr.free_locals():
                return self._fold(expr, fail)
            self.known[expr] = self._computed(expr, fail)
        return self.known[expr]

    def _fold(self, expr: Expr, fail: Label) -> int:
        if expr not in self._folded:
            try:
                self._folded[expr] = self.problem.evaluator.value(expr)
            except Undefined:
                self._folded[expr] = None
        if self._folded[expr] is None:
            self.emit("jump", otherwise=fail)
        return self.constant(self._folded[expr] or 0)

    def _computed(self, expr: Expr, fail: Label) -> int:
        op, result = expr.op, self.register()
        if op in QUANTIFIERS:
            return self._quantified(expr, result, fail)
        if op in (Op.AND, Op.OR, Op.IF, Op.DEFINED):
            return self._branching(expr, result, fail)
        args = [self.value(arg, fail) for arg in expr.args]
        if op is Op.CALL:
            return self._call(expr.ref, args, result, fail)
        if op is Op.IN:
            end = Label()
            self.emit("move", result, self.constant(1))
            for option in expr.ref:
                self.emit("jump_equal", left=args[0], right=self.constant(option), otherwise=end)
            self.emit("move", result, _ZERO)
            self.place(end)
            return result
        left, right = [*args, _ZERO, _ZERO][:2]
        if op in (Op.LOOKUP, Op.ITEM):
            return self.emit("lookup", result, left, operand=self._table(expr.ref), otherwise=fail)
        operand = self.families[expr.ref] if op is Op.READ else expr.ref or 0
        return self.emit(op, result, left, right, operand, fail)

    def _table(self, symbol: object) -> int:
        """The number of a variable's or a list's table, or for None, that of the cells that are present."""
        if symbol not in self._tables:
            problem = self.problem
            self._tables[symbol] = len(self.tables)
            if isinstance(symbol, Variable):
                first = problem.extent(symbol.index).start if symbol.index else 0
                self.tables.append((problem.table(symbol), first))
            elif isinstance(symbol, Given):
                self.tables.append((array("q", problem.items(symbol)), 0))
            else:
                self.tables.append((array("b", problem.map.present or b""), 0))
        return self._tables[symbol]

    def _call(self, function: Function, args: list[int], result: int, fail: Label) -> int:
        if function not in self._functions:
            self._functions[function] = (Label(), self.register(), self.register())
        entry, link, returned = self._functions[function]
        for parameter, arg in zip(function.parameters, args, strict=True):
            self.emit("move", self.local(parameter), arg)
        self.emit("call", link, operand=entry, otherwise=fail)
        return self.emit("move", result, returned)

    def _branching(self, expr: Expr, result: int, fail: Label) -> int:
        first, *rest = expr.args
        other, end = Label(), Label()
        if expr.op is Op.DEFINED:
            known = dict(self.known)
            self.value(first, other)
            rest = [TRUE, FALSE]
        else:
            self.require(first, True, other, fail)
            known = dict(self.known)
            rest = {Op.AND: [*rest, FALSE], Op.OR: [TRUE, *rest]}.get(expr.op, rest)
        self.emit("move", result, self.value(rest[0], fail))
        self.emit("jump", otherwise=end)
        self.place(other)
        self.known = dict(known)
        self.emit("move", result, self.value(rest[1], fail))
        self.place(end)
        self.known = known
        return result

    def _quantified(self, expr: Expr, result: int, fail: Label) -> int:
        op, (items, where, body) = expr.op, expr.args
        item, met = self.local(expr.ref), self.register()
        following, done, end = Label(), Label(), Label()
        picks = op in (Op.FIRST, Op.THE)
        self.emit("move", result, self.constant(NONE if picks else op is Op.ALL))
        self.emit("move", met, _ZERO)
        top = self._loop(items, item, following, done, fail)
        known = dict(self.known)
        self.require(where, True, following, following)
        if op in (Op.ALL, Op.ANY):
            decided = Label()
            if op is Op.ALL:
                self.require(body, False, following, decided)
            else:
                self.require(body, True, following, following)
            self.place(decided)
            self.emit("move", result, self.constant(op is Op.ANY))
            self.emit("jump", otherwise=end)
        elif picks:
            self.emit("jump_if", left=met, otherwise=fail)
            self.emit("move", result, item)
            self.emit("move", met, self.constant(1))
            self.emit("jump", otherwise=end if op is Op.FIRST else following)
        else:
            value, later = self.value(body, fail), Label()
            self.emit("jump_if", left=met, otherwise=later)
            self.emit("move", result, value)
            self.emit("move", met, self.constant(1))
            self.emit("jump", otherwise=top)
            self.place(later)
            self.emit(_COMBINED[op], result, result, value)
        self.place(following)
        self.emit("jump", otherwise=top)
        self.place(done)
        if picks and not expr.type.nullable:
            self.emit("jump_unless", left=met, otherwise=fail)
        self.place(end)
        self.known = known
        return result

    def _loop(self, items: Expr, item: int, following: Label, done: Label, fail: Label) -> Label:
        """Emits the head of a loop, which puts the next item in its register, and returns its label."""
        top, counter = Label(), self.register()
        args = [self.value(arg, fail) for arg in items.args]
        if items.op is Op.RAY:
            self.emit("move", item, args[0])
            self.place(top)
            self.emit("step", item, item, args[1])
            self.emit("jump_equal", left=item, right=self.constant(NONE), otherwise=done)
            return top
        if not args:
            values = (
                range(len(self.problem.items(items.ref))) if items.ref else self.problem.extent(items.type)
            )
            args = [self.constant(values.start), self.constant(values.stop - 1)]
        self.emit("sub", counter, args[0], self.constant(1))
        self.place(top)
        self.emit("jump_unless", left=self.emit("lt", self.register(), counter, args[1]), otherwise=done)
        self.emit("add", counter, counter, self.constant(1))
        if items.op is Op.ITEMS:
            self.emit("lookup", item, counter, operand=self._table(items.ref), otherwise=fail)
            return top
        if items.type.kind == "cell" and self.problem.map.present:
            present = self.emit("lookup", self.register(), counter, operand=self._table(None), otherwise=fail)
            self.emit("jump_unless", left=present, otherwise=following)
        self.emit("move", item, counter)
        return top
