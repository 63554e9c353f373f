"""Compiles expressions to bytecode."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from planner.analysis.effects import variables_read
from planner.language.tree import (
    FALSE,
    NONE,
    QUANTIFIERS,
    TRUE,
    Block,
    Expr,
    Function,
    Local,
    Op,
    Variable,
    const,
    equals,
    holds,
    negated,
    operands,
)
from planner.machine.assembler import Assembler, OpenFixpoint
from planner.machine.bytecode import ZERO, Bitboard, Label, Program
from planner.machine.functions import (
    as_call,
    conjunction,
    fixed_items,
    flat_ranges,
    is_plain,
    is_remembered,
)
from planner.model.tabulation import NO_LOCAL

_UNDEFINED = -(1 << 63)  # What a function returns for no value. No rules that are accepted can reach it.
_COMBINED = {Op.SUM: "add", Op.LEAST: "min", Op.GREATEST: "max"}


class OpenChoice(Local):
    """In relaxed rules, stands for a condition that reads something forgotten, and may go either way."""


class _Routine(NamedTuple):
    entry: Label
    link: int  # The register with the address to return to.
    result: int
    parameters: tuple[int, ...]
    table: tuple[int, ...] | int  # 0 if its results are hashed.


class ExpressionCompiler:
    """`value` returns the register that will hold an expression's value, and goes to `fail` if it has none."""

    def __init__(self, assembler: Assembler, arrays: Mapping[Variable, int]) -> None:
        self.assembler, self.arrays = assembler, arrays
        self.folds_quantifiers = True
        self.emit, self.place = assembler.emit, assembler.place
        self.known: dict[Expr, int] = {}  # What is already in a register whenever control gets here.
        self.locals: dict[Local, int] = {}
        self.variables: defaultdict[Variable, int] = defaultdict(assembler.register)  # The local ones.
        # In an action with recursion: the registers that count the move's writes to each variable.
        self.write_counts: dict[Variable, int] = {}
        self.fixpoints: dict[Local, OpenFixpoint] = {}  # By their relations.
        self.hints: dict[Local, list[Expr]] = {}  # A loop may pass over an item for which one does not hold.
        self._calls: dict[Expr, Expr | None] = {}
        self._routines: dict[Function, _Routine] = {}
        self._uncompiled: list[Function] = []
        self._in_routine = False

    def program(self) -> Program:
        """Adds the bodies of the functions that were called."""
        self._in_routine = True
        while self._uncompiled:
            function = self._uncompiled.pop()
            entry, link, result, parameters, _ = self._routines[function]
            self.place(entry)
            failed = Label()
            self.known, self.locals = {}, dict(zip(function.parameters, parameters, strict=True))
            with self.assembler.at(function.body.span):
                self.emit("move", result, self.value(function.body, failed))
                self.emit("leave", left=link)
            self.place(failed)
            self.emit("move", result, self.assembler.constant(_UNDEFINED))
            self.emit("leave", left=link)
        return self.assembler.program(self._bitboards())

    def _bitboards(self) -> list[Bitboard]:
        return []

    def declare(self, local: Local) -> int:
        register = self.locals[local] = self.assembler.register()
        return register

    def writes_to(self, expr: Expr) -> int:
        """A register that is 0 until the move writes what an expression reads, and then rises with each such write."""
        read, total = variables_read(expr), ZERO
        for variable, count in self.write_counts.items():
            if variable in read:
                total = self.emit("add", self.assembler.register(), total, count) if total != ZERO else count
        return total

    def forget_state(self) -> None:
        self.known = {expr: register for expr, register in self.known.items() if not expr.dynamic}

    def require(self, test: Expr, expected: bool, otherwise: Label, fail: Label) -> None:
        """Goes on if a test has the expected value. At `otherwise`, only what was known before still is."""
        if test.op is Op.NOT:
            self.require(test.args[0], not expected, otherwise, fail)
        elif test.op is (Op.AND if expected else Op.OR):
            for side in test.args:
                self.require(side, expected, otherwise, fail)
        elif test.op in (Op.AND, Op.OR):
            settled, known = Label(), dict(self.known)
            self.require(test.args[0], not expected, settled, fail)
            self.require(test.args[1], expected, otherwise, fail)
            self.place(settled)
            self.known = known
        elif test.op is Op.LT or (test.op is Op.EQ and self._compared_side(test) is None):
            left, right = (self.value(arg, fail) for arg in test.args)
            opcodes = ("jump_less", "jump_not_less") if test.op is Op.LT else ("jump_equal", "jump_unequal")
            self.emit(opcodes[expected], left=left, right=right, otherwise=otherwise)
        elif test.op is Op.DEFINED and expected:
            self.value(test.args[0], otherwise)
        elif test != (TRUE if expected else FALSE):
            opcode = "jump_unless" if expected else "jump_if"
            self.emit(opcode, left=self.value(test, fail), otherwise=otherwise)

    def value(self, expr: Expr, fail: Label) -> int:
        if expr.op is Op.CONST:
            return self.assembler.constant(expr.value)
        if isinstance(expr.ref, OpenChoice):
            return self.emit("choose", self.assembler.register())
        if expr.op is Op.LOCAL:
            return self.locals[expr.local]
        if expr not in self.known:
            if self._is_folded(expr):
                return self._fold(expr, fail)
            # A function that is written out has the place of its call, but its range has its own.
            with self.assembler.at(expr.args[0].span if expr.op in QUANTIFIERS else expr.span):
                self.known[expr] = self._computed(expr, fail)
        return self.known[expr]

    def _is_folded(self, expr: Expr) -> bool:
        if expr.dynamic or expr.free_locals():
            return False
        return self.folds_quantifiers or not expr.loops_or_calls()

    def constant(self, expr: Expr) -> int | None:
        """The value of an expression, if it has one and the map fixes it."""
        if expr.op is Op.CONST:
            return expr.value
        return self.assembler.tabulated(expr, NO_LOCAL, [0])[0] if self._is_folded(expr) else None

    def _fold(self, expr: Expr, fail: Label) -> int:
        if (value := self.constant(expr)) is None:
            self.emit("jump", otherwise=fail)
        return self.assembler.constant(value or 0)

    def _computed(self, expr: Expr, fail: Label) -> int:
        op, result = expr.op, self.assembler.register()
        if op in QUANTIFIERS:
            if expr not in self._calls:
                self._calls[expr] = as_call(expr)
            call = None if self._in_routine else self._calls[expr]
            return self._call(call, result, fail) if call else self._quantified(expr, result, fail)
        if op in (Op.FIXPOINT, Op.RECUR):
            arguments = [self.value(arg, fail) for arg in expr.args[1:]]
            if op is Op.RECUR:
                return self.fixpoints[expr.args[0].local].ask(arguments, result)
            return self._fixpoint(expr, arguments, result)
        if op is Op.READ and expr.variable.is_local:
            return self.emit("move", result, self.variables[expr.variable])
        if op in (Op.AND, Op.OR, Op.IF, Op.DEFINED):
            return self._branching(expr, result, fail)
        if op is Op.CALL:
            remembered = is_remembered(self.assembler.problem, expr.function, self.assembler.config)
            return self._call(expr, result, fail) if remembered else self._written_out(expr, fail)
        if op is Op.EQ and (side := self._compared_side(expr)):
            other = self.value(expr.args[side is expr.args[0]], fail)
            read = side if side.op is Op.READ else side.args[0]
            index, array = (
                self.value(read.args[0], fail) if read.args else ZERO,
                self.arrays[read.variable],
            )
            if side is read:
                return self.emit("read_equals", result, index, other, array, fail)
            return self.emit(
                "attribute_equals", result, index, other, array, fail, self.assembler.table(side.variable)
            )
        if op in (Op.MIN, Op.MAX):
            return self._chain(expr, fail)
        left, right = [*(self.value(arg, fail) for arg in expr.args), ZERO, ZERO][:2]
        if op is Op.IN:
            return self._is_among(left, expr.options, result)
        if op in (Op.LOOKUP, Op.ITEM):
            table = self.assembler.table(expr.variable if op is Op.LOOKUP else expr.given)
            return self.emit("lookup", result, left, operand=table, otherwise=fail)
        operand = self.arrays[expr.variable] if op is Op.READ else expr.value if op is Op.TURN else 0
        return self._operation(op, result, left, right, operand, fail)

    def _operation(self, op: Op, result: int, left: int, right: int, operand: int, fail: Label) -> int:
        return self.emit(op, result, left, right, operand, fail)

    def _fixpoint(self, fixpoint: Expr, arguments: list[int], result: int) -> int:
        from planner.machine.recursion import Fixpoint

        return Fixpoint(self, fixpoint).solve(arguments, result)

    def _compared_side(self, equality: Expr) -> Expr | None:
        """A variable that only has to be compared, or an attribute of the thing that it holds.

        Grounding then tries the few values that fit, and all others at once. Of two variables, one without an
        index is the likelier to be known by then.
        """
        here, ranks = self.assembler.problem.domain.here, {}
        for side in equality.args:
            of_thing = side.op is Op.LOOKUP and side.args and side.args[0].type.kind == "thing"
            read = side.args[0] if of_thing else side
            if (
                read.op is Op.READ
                and not read.variable.is_local
                and side not in self.known
                and read not in self.known
            ):
                ranks[side] = (len(read.args), read.variable is not here)
        return max(ranks, key=ranks.__getitem__, default=None)

    def _chain(self, expr: Expr, fail: Label) -> int:
        """From left to right, however it is bracketed, so that grounding has one value to keep in mind."""
        first, *others = operands(expr.op, expr)
        result = self.value(first, fail)
        for other in others:
            result = self.emit(expr.op, self.assembler.register(), result, self.value(other, fail))
        return result

    def _is_among(self, value: int, options: tuple[int, ...], result: int) -> int:
        end = Label()
        self.emit("move", result, self.assembler.constant(1))
        for option in options:
            self.emit("jump_equal", left=value, right=self.assembler.constant(option), otherwise=end)
        self.emit("move", result, ZERO)
        self.place(end)
        return result

    def _call(self, call: Expr, result: int, fail: Label) -> int:
        assembler, function = self.assembler, call.function
        if function not in self._routines:
            parameters = tuple(assembler.register() for _ in function.parameters)
            room = assembler.config.most_flat_entries - sum(assembler.flat_sizes)
            ranges = flat_ranges(assembler.problem, function, room)
            table = (
                0
                if ranges is None or function.body.type.kind == "number"
                else assembler.flat_table([*ranges, *[range(1)] * (2 - len(ranges))])
            )
            self._routines[function] = _Routine(
                Label(), assembler.register(), assembler.register(), parameters, table
            )
            assembler.returned.add(self._routines[function].result)
            self._uncompiled.append(function)
        entry, link, returned, parameters, table = self._routines[function]
        arguments, known = tuple(self.value(arg, fail) for arg in call.args), Label()
        key = (*arguments, *[ZERO] * (2 - len(arguments)))  # Two are the instruction's own operands.
        self.emit("recall", result, key[0], key[1], entry, known, table, key)
        self.emit("jump_equal", left=result, right=assembler.constant(_UNDEFINED), otherwise=fail)
        for parameter, argument in zip(parameters, arguments, strict=True):
            self.emit("move", parameter, argument)
        self.emit("call", link, operand=entry)
        self.emit("remember", result, returned, key[1], entry, None, table, key)
        self.emit("jump_equal", left=result, right=assembler.constant(_UNDEFINED), otherwise=fail)
        self.place(known)
        return result

    def _written_out(self, call: Expr, fail: Label) -> int:
        """A variable that is an argument is then read only when it is needed."""
        arguments: dict[object, Expr] = {}
        for parameter, argument in zip(call.function.parameters, call.args, strict=True):
            if not is_plain(argument):
                local = Local(parameter.name, parameter.type)
                self.locals[local] = self.value(argument, fail)
                argument = local.use()
            arguments[parameter] = argument
        body = call.function.body.rewrite(lambda part: arguments[part.ref] if part.op is Op.LOCAL else None)
        return self.value(body, fail)

    def _branching(self, expr: Expr, result: int, fail: Label) -> int:
        if expr.op is Op.IF:
            test, then, otherwise = expr.args
        else:
            test, then, otherwise = expr, TRUE, FALSE
        other, end, known = Label(), Label(), dict(self.known)
        self.require(test, True, other, fail)
        self.emit("move", result, self.value(then, fail))
        self.emit("jump", otherwise=end)
        self.place(other)
        self.known = dict(known)
        self.emit("move", result, self.value(otherwise, fail))
        self.place(end)
        self.known = known
        return result

    def _quantified(self, expr: Expr, result: int, fail: Label) -> int:
        op, (items, where, body) = expr.op, expr.args
        constant = self.assembler.constant
        is_weighted = (
            op is Op.SUM and where.dynamic and not body.dynamic and body.free_locals() == [expr.local]
        )
        if is_weighted and self.assembler.config.uses("preconditions"):
            where = conjunction([negated(holds(equals(body, const(0, body.type)))), where])
        met = self.assembler.register()  # Whether an item has passed the filter yet.
        done, end = Label(), Label()
        picks = op in (Op.FIRST, Op.THE)
        is_search = op in (Op.ALL, Op.ANY, Op.FIRST)  # Its result is set last, so that a test of it can go.
        default = constant(NONE if picks else op is Op.ALL)
        if not is_search:
            self.emit("move", result, default)
        self.emit("move", met, ZERO)
        known = dict(self.known)
        following = self.loop(expr.local, items, where, done, fail)
        item = self.locals[expr.local]
        if op in (Op.ALL, Op.ANY):
            decided = Label()
            self.require(body, op is Op.ANY, following, following if op is Op.ANY else decided)
            self.place(decided)
            self.emit("move", result, constant(op is Op.ANY))
            self.emit("jump", otherwise=end)
        elif picks:
            if op is Op.THE:
                self.emit("jump_if", left=met, otherwise=fail)
            self.emit("move", result, item)
            self.emit("move", met, constant(1))
            self.emit("jump", otherwise=end if op is Op.FIRST else following)
        else:
            value, later = self.value(body, fail), Label()
            if op is not Op.SUM:
                self.emit("jump_if", left=met, otherwise=later)
                self.emit("move", result, value)
                self.emit("move", met, constant(1))
                self.place(later)
            self.emit(_COMBINED[op], result, result, value)
            self.emit("jump", otherwise=following)
        self.place(done)
        if is_search:
            self.emit("move", result, default)
        if picks and not expr.type.nullable:
            self.emit("jump_unless", left=met, otherwise=fail)
        self.place(end)
        self.known = known
        return result

    def loop(
        self, local: Local, items: Expr, where: Expr, done: Label, fail: Label, body: Block = ()
    ) -> Label:
        """Emits the head of a loop, up to where an item has passed the filter. Returns the label of the next round.

        `body` has the statements of a `for`.
        """
        assembler, problem = self.assembler, self.assembler.problem
        bounds = [self.value(arg, fail) for arg in items.args]
        item, following = self.declare(local), Label()
        if body:
            self.forget_state()
        listed = fixed_items(assembler, local, items, where)
        if items.op is Op.RAY:
            self.emit("move", item, bounds[0])
            self.place(following)
            self._next_on_ray(item, bounds[1], done)
        elif listed:
            values, where = listed
            position = assembler.register()
            self._count(position, ZERO, assembler.constant(len(values) - 1), following, done)
            self.emit("lookup", item, position, operand=assembler.table(values), otherwise=fail)
        else:
            extent = problem.extent(items.type)
            first, last = bounds or map(assembler.constant, (extent.start, extent.stop - 1))
            self._count(item, first, last, following, done)
            if items.type.kind == "cell" and problem.map.present:
                present = self.emit(
                    "lookup", assembler.register(), item, operand=assembler.table(None), otherwise=fail
                )
                self.emit("jump_unless", left=present, otherwise=following)
        self.require(where, True, following, following)
        return following

    def _next_on_ray(self, cell: int, direction: int, done: Label) -> None:
        self.emit("step", cell, cell, direction)
        self.emit("jump_equal", left=cell, right=self.assembler.constant(NONE), otherwise=done)

    def _count(self, counter: int, first: int, last: int, following: Label, done: Label) -> None:
        body = Label()
        self.emit("move", counter, first)
        self.emit("jump_less", left=last, right=first, otherwise=done)
        self.emit("jump", otherwise=body)
        self.place(following)
        self.emit("advance", counter, counter, last, otherwise=done)
        self.place(body)
