"""Compiles a condition on a cell or a thing, so that it is worked out for a word of 64 of them at once.

Each part is compiled under a word `care`, of the items for which the interpreter would get that far. It gives two
words within that one: the items for which it is true, and those for which it has a value.
"""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple, Protocol

from planner.language.tree import (
    FALSE,
    INT,
    NONE,
    TRUE,
    Expr,
    Local,
    Op,
    const,
    fixed_items,
    holds,
    is_holds,
    negated,
)
from planner.language.typing_rules import substituted
from planner.machine.assembler import OpenFixpoint, ScalarCompiler
from planner.machine.boards import Boards, NoBitboard
from planner.machine.bytecode import WORD, ZERO, Bitboard, Label
from planner.machine.functions import conjunction, conjuncts, is_plain

_MOST_CASES = 16  # Of a value that gets code for each.
_MOST_UNROLLED = 8  # Items of a quantifier.


class ConcreteScalars(ScalarCompiler, Protocol):
    """What words need of the compiler that takes one item at a time."""

    boards: Boards
    items: set[Local]

    def whole_set(self, fixpoint: Expr) -> OpenFixpoint: ...


class Truth(NamedTuple):
    """Two registers, each with a word."""

    true: int
    defined: int


class _Shifted(NamedTuple):
    """A cell or a thing that lies equally far from each item, unless it is `none` or undefined."""

    position: int  # A register. With the offset, it says where that of the word's first item lies.
    offset: int
    inside: int  # The word of the items for which it is not `none`.
    defined: int


class _Number(NamedTuple):
    """A number for each item: that on a board, or without one the position itself."""

    board: Bitboard | None
    at: _Shifted
    defined: int


class WordCompiler:
    """`position` is the register with the word's first item. What cannot be compiled raises `NoBitboard`."""

    def __init__(self, scalars: ConcreteScalars, item: Local, position: int) -> None:
        self.scalars, self.item, self.position = scalars, item, position
        self.assembler, self.boards = scalars.assembler, scalars.boards
        self.problem = self.assembler.problem
        self._last_address = self.assembler.address + self.assembler.config.most_word_instructions
        self._complements: dict[tuple[int, int], int] = {}
        # By word: the bits of `open_ways` that its items all have.
        self._open: dict[int, tuple[int, int]] = {}

    def _emit(self, opcode: str, left: int, right: int, operand: int = 0) -> int:
        return self.assembler.emit(opcode, self.assembler.register(), left, right, operand)

    def _without(self, whole: int, part: int) -> int:
        """The items of a word that are not in a part of it."""
        if part in (whole, ZERO):
            return ZERO if part == whole else whole
        if (whole, part) in self._complements:
            return self._complements[whole, part]
        rest = self._emit("word_xor", whole, part)
        self._complements[whole, rest] = part
        if whole in self._open:
            self._open[rest] = self._open[whole]
        return rest

    def _union(self, *words: int) -> int:
        some = [word for word in words if word != ZERO] or [ZERO]
        return reduce(lambda one, other: self._emit("word_or", one, other), some)

    def _bits(self, board: Bitboard, at: _Shifted, care: int, opcode: str = "bits_set") -> int:
        return self._emit(opcode, care, at.position, board.start + at.offset)

    def _varies(self, expr: Expr) -> bool:
        return any(part.ref is self.item for part in expr.walk())

    def truth(self, expr: Expr, care: int) -> Truth:
        if care == ZERO:
            return Truth(ZERO, ZERO)
        if self.assembler.address > self._last_address:
            raise NoBitboard
        with self.assembler.at(expr.span):
            return self._truth(expr, care)

    def _truth(self, expr: Expr, care: int) -> Truth:
        op, args = expr.op, expr.args
        if not self._varies(expr):
            if (value := self.scalars.constant(expr)) is not None:
                return Truth(care if value else ZERO, care)
            register, defined = self._scalar(expr, care)
            return Truth(self._emit("mul", defined, register), defined)
        field = args[0] if op is Op.NOT else expr
        if field.op in (Op.READ, Op.LOOKUP) and self._is_shifted(field.args[0]):
            at, opcode = self._shifted(field.args[0], care), "bits_set" if field is expr else "bits_clear"
            return Truth(self._bits(self.boards.of_variable(field), at, at.inside, opcode), at.inside)
        if self.boards.can_tabulate(expr, self.item):
            board, at, defined = self._tabulated(expr, self._shifted(self.item.use(), care))
            assert board
            return Truth(self._bits(board, at, defined), defined)
        if op is Op.NOT:
            true, defined = self.truth(args[0], care)
            return Truth(self._without(defined, true), defined)
        if op in (Op.AND, Op.OR):
            return self._choice(args[0], *((args[1], FALSE) if op is Op.AND else (TRUE, args[1])), care)
        if is_holds(expr):
            return Truth(self.truth(args[1], care).true, care)
        if op is Op.IF:
            return self._choice(args[0], args[1], args[2], care)
        if op is Op.DEFINED:
            return Truth(self._defined(args[0], care), care)
        if op in (Op.ANY, Op.ALL):
            return self._quantified(expr, care)
        if op is Op.CALL:
            return self._call(expr, care)
        if op in (Op.FIXPOINT, Op.RECUR) and len(args) == 2 and self._is_shifted(args[1]):
            return self._member(expr, care)
        return self._test(expr, care)

    def _member(self, call: Expr, care: int) -> Truth:
        """A recursive function of one item. It is false of `none`."""
        scalars, (body, argument) = self.scalars, call.args
        if self._varies(body):
            raise NoBitboard
        board = (scalars.fixpoints[body.local] if call.op is Op.RECUR else scalars.whole_set(call)).board
        if board is None:
            raise NoBitboard
        at = self._shifted(argument, care)
        return Truth(self._bits(board, at, at.inside), at.defined)

    def _test(self, expr: Expr, care: int) -> Truth:
        """A part that is not made of smaller conditions."""
        if expr.op not in (Op.EQ, Op.LT, Op.IN):
            return self._by_cases(expr, care)
        if expr.op is Op.EQ and expr.args[0].type.kind == "bool":
            return self._choice(expr.args[0], expr.args[1], negated(expr.args[1]), care)
        varying = [side for side in expr.args if self._varies(side)]
        if len(varying) == 1 and self._is_number(varying[0]):
            return self._comparison(expr, varying[0], care)
        for side in varying:
            if side.op is Op.IF:
                then, otherwise = (_replaced(expr, side, branch) for branch in side.args[1:])
                return self._choice(side.args[0], then, otherwise, care)
        return self._by_cases(expr, care)

    def _choice(self, test: Expr, then: Expr, otherwise: Expr, care: int) -> Truth:
        true, defined = self.truth(test, care)
        false = self._without(defined, true)
        one, other = self.truth(then, true), self.truth(otherwise, false)
        if (one.defined, other.defined) != (true, false):
            defined = self._union(one.defined, other.defined)
        return Truth(self._union(one.true, other.true), defined)

    def _scalar(self, expr: Expr, care: int) -> tuple[int, int]:
        """What is the same for all items: its register, and the word for which it has a value."""
        scalars, assembler, end = self.scalars, self.assembler, Label()
        if self._has_value(expr) or scalars.constant(expr) is not None:
            return scalars.value(expr, end), care
        known, defined = dict(scalars.known), assembler.emit("move", assembler.register(), ZERO)
        if expr.loops_or_calls():
            assembler.emit("jump_unless", left=care, otherwise=end)
        register = scalars.value(expr, end)
        assembler.emit("move", defined, care)
        assembler.place(end)
        scalars.known = known
        return register, defined

    def _has_value(self, expr: Expr) -> bool:
        """Whether it is quick to work out, and never undefined."""
        if expr.op in (Op.READ, Op.LOOKUP) and expr.args:
            return (
                expr.args[0].type.kind in ("cell", "thing")
                and expr.args[0].op is Op.LOCAL
                and expr.args[0].ref in self.scalars.items
            )
        return all(map(self._has_value, expr.args)) if expr.op in (Op.STEP, Op.TURN) else is_plain(expr)

    def _defined(self, expr: Expr, care: int) -> int:
        if not self._varies(expr):
            return self._scalar(expr, care)[1]
        if expr.type.kind == "bool":
            return self.truth(expr, care).defined
        if not self._is_number(expr):
            raise NoBitboard
        return self._number(expr, care).defined

    def _call(self, call: Expr, care: int) -> Truth:
        for argument in call.args:
            care = self._defined(argument, care)
        arguments = dict(zip(call.function.parameters, call.args, strict=True))
        return self.truth(substituted(call.function.body, arguments), care)

    def _is_shifted(self, expr: Expr) -> bool:
        if expr.op is Op.STEP:
            return self._is_shifted(expr.args[0]) and not self._varies(expr.args[1])
        if expr.op is Op.IF:
            return self.scalars.constant(expr.args[1]) == NONE and self._is_shifted(expr.args[2])
        if expr.op is Op.CELL:
            (origin, down), (other, across) = _gain(expr.args[0], Op.ROW), _gain(expr.args[1], Op.COLUMN)
            is_even = not self._varies(down) and not self._varies(across)
            return origin is not None and origin == other and is_even and self._is_shifted(origin)
        return expr.op is Op.LOCAL and expr.ref is self.item

    def _shifted(self, expr: Expr, care: int) -> _Shifted:
        if expr.op is Op.STEP:
            return self._step(self._shifted(expr.args[0], care), expr.args[1])
        if expr.op is Op.IF:
            true, defined = self.truth(expr.args[0], care)
            at = self._shifted(expr.args[2], self._without(defined, true))
            return at._replace(defined=self._union(true, at.defined))
        if expr.op is Op.CELL:
            return self._jump(expr, care)
        return _Shifted(self.position, 0, care, care)

    def _step(self, at: _Shifted, direction: Expr) -> _Shifted:
        ways, fixed = self.boards.open_ways, self.scalars.constant(direction)
        if fixed is not None:
            down, across = self.problem.domain.offsets[fixed]
            bits, inside = (at.position, ways.start + fixed * ways.stride + at.offset), at.inside
            if self._open.get(inside) != bits:
                inside = self._emit("bits_set", inside, *bits)
                self._open[inside] = bits
            return at._replace(offset=at.offset + down * self.problem.columns + across, inside=inside)
        way, defined = self._scalar(direction, at.defined)
        inside = at.inside if defined == at.defined else self._emit("word_and", at.inside, defined)
        start = self._emit("add", self._emit("mul", way, self.assembler.constant(ways.stride)), at.position)
        inside = self._emit("bits_set", inside, start, ways.start + at.offset)
        return _Shifted(self._emit("shift", at.position, way), at.offset, inside, defined)

    def _jump(self, cell: Expr, care: int) -> _Shifted:
        """`cell(c.row + down, c.column + across)`."""
        constant, problem = self.assembler.constant, self.problem
        (origin, down), (_, across) = _gain(cell.args[0], Op.ROW), _gain(cell.args[1], Op.COLUMN)
        assert origin
        at = self._shifted(origin, care)
        rows, defined = self._scalar(down, at.inside)
        columns, defined = self._scalar(across, defined)
        inside = defined
        for op, gain, size in ((Op.ROW, rows, problem.rows), (Op.COLUMN, columns, problem.columns)):
            number = self._coordinate(op, at)
            inside = self._compare(number, "less", self._emit("sub", constant(size), gain), inside)
            inside = self._without(
                inside, self._compare(number, "less", self._emit("sub", ZERO, gain), inside)
            )
        gain = self._emit("add", self._emit("mul", rows, constant(problem.columns)), columns)
        at = at._replace(position=self._emit("add", at.position, gain), defined=defined)
        return at._replace(inside=self._bits(self.boards.present(self.item.type), at, inside))

    def _is_number(self, expr: Expr) -> bool:
        is_asked_of = expr.op in (Op.READ, Op.LOOKUP, Op.ROW, Op.COLUMN)
        return self._is_shifted(expr.args[0] if is_asked_of else expr) or self.boards.can_tabulate(
            expr, self.item
        )

    def _number(self, expr: Expr, care: int) -> _Number:
        if self._is_shifted(expr):
            at = self._shifted(expr, care)
            return _Number(None, at, at.defined)
        if expr.op in (Op.READ, Op.LOOKUP, Op.ROW, Op.COLUMN) and self._is_shifted(expr.args[0]):
            at = self._shifted(expr.args[0], care)
            if expr.op in (Op.ROW, Op.COLUMN):
                return self._coordinate(expr.op, at)
            return _Number(self.boards.of_variable(expr), at, at.inside)
        return self._tabulated(expr, self._shifted(self.item.use(), care))

    def _coordinate(self, op: Op, at: _Shifted) -> _Number:
        return self._tabulated(Expr(op, INT, (self.item.use(),)), at)

    def _tabulated(self, expr: Expr, at: _Shifted) -> _Number:
        board, defined = self.boards.of_expression(expr, self.item)
        return _Number(board, at, self._bits(defined, at, at.inside) if defined else at.inside)

    def _comparison(self, test: Expr, side: Expr, care: int) -> Truth:
        number, constant = self._number(side, care), self.assembler.constant
        if (
            test.op is Op.EQ
            and not number.board
            and self.scalars.constant(test.args[side is test.args[0]]) == NONE
        ):
            return Truth(self._without(number.defined, number.at.inside), number.defined)
        if test.op is Op.IN:
            equal = (self._compare(number, "equal", constant(v), number.defined) for v in test.options)
            return Truth(self._union(*equal), number.defined)
        value, defined = self._scalar(test.args[side is test.args[0]], number.defined)
        if test.op is Op.EQ or side is test.args[0]:
            return Truth(
                self._compare(number, "equal" if test.op is Op.EQ else "less", value, defined), defined
            )
        at_most = self._compare(number, "less", self._emit("add", value, constant(1)), defined)
        return Truth(self._without(defined, at_most), defined)

    def _compare(self, number: _Number, relation: str, value: int, care: int) -> int:
        """The items whose number is `equal` to that in a register, or `less`."""
        board, at, _ = number
        emit, register = self.assembler.emit, self.assembler.register
        if board:
            return emit(
                f"bits_{relation}", register(), care, at.position, at.offset, None, board.number, (value,)
            )
        inside = care if at.inside == at.defined else self._emit("word_and", care, at.inside)
        found = emit(f"item_{relation}", register(), inside, at.position, at.offset, parameters=(value,))
        if inside == care:
            return found
        fits = self._emit("eq" if relation == "equal" else "lt", self.assembler.constant(NONE), value)
        return self._union(found, self._emit("mul", self._without(care, inside), fits))

    def _by_cases(self, test: Expr, care: int) -> Truth:
        """Shannon's expansion: for each value that some part may have, the test with that written in."""
        if any(part.op is Op.FIXPOINT for part in test.walk()):
            raise NoBitboard  # Each case would work the set out again.
        outer = set(test.free_locals())
        for part in test.walk():
            if (
                self._varies(part)
                and outer.issuperset(part.free_locals())
                and (found := self._cases(part, care))
            ):
                cases = [(const(value, part.type), word) for value, word in found[0]]
                cases.append((Expr(Op.UNDEFINED, part.type), self._without(care, found[1])))
                truths = [self.truth(_replaced(test, part, value), word) for value, word in cases]
                trues, defined = zip(*truths, strict=True)
                if list(defined[:-1]) == [word for _, word in found[0]]:
                    defined = found[1], defined[-1]
                return Truth(self._union(*trues), self._union(*defined))
        raise NoBitboard

    def _cases(self, part: Expr, care: int) -> tuple[list[tuple[int, int]], int] | None:
        """Of a variable or a count with few values: the items that have each, and those that have any."""
        if part.op is Op.READ and self._is_shifted(part.args[0]):
            values, constant = self.boards.values_of(part.variable), self.assembler.constant
            items = len(self.problem.extent(self.item.type))
            if len(values) <= min(_MOST_CASES, items // self.assembler.config.fewest_board_items):
                number = self._number(part, care)
                cases = [(v, self._compare(number, "equal", constant(v), number.defined)) for v in values]
                return cases, number.defined
        elif part.op is Op.SUM and self.scalars.constant(part.args[2]) == 1 and self._few_items(part):
            counts = [care]
            for where in self._unrolled(part, part.args[1]):
                passed = self.truth(where, care).true
                risen = [self._emit("word_and", word, passed) for word in counts]
                counts = list(map(self._union, [*map(self._without, counts, risen), ZERO], [ZERO, *risen]))
            return list(enumerate(counts)), care
        return None

    def _few_items(self, quantifier: Expr) -> range | None:
        items = quantifier.args[0]
        values = fixed_items(items)
        return values if values and len(values) <= _MOST_UNROLLED else None

    def _unrolled(self, quantifier: Expr, part: Expr) -> Iterator[Expr]:
        for value in self._few_items(quantifier) or ():
            yield substituted(part, {quantifier.local: const(value, quantifier.local.type)})

    def _quantified(self, expr: Expr, care: int) -> Truth:
        """An `all` holds where there is no counterexample."""
        _, where, body = expr.args
        tests = [*conjuncts(where), *(conjuncts(body) if expr.op is Op.ANY else [negated(holds(body))])]
        if self._few_items(expr):
            cases = self._unrolled(expr, conjunction(tests))
            found = Truth(self._union(*(self.truth(test, care).true for test in cases)), care)
        else:
            found = self._looped(expr, tests, care)
        return found if expr.op is Op.ANY else Truth(self._without(found.defined, found.true), found.defined)

    def _looped(self, quantifier: Expr, tests: list[Expr], care: int) -> Truth:
        """Goes through the quantifier's own items one at a time, until each of the word's has met one."""
        scalars, assembler, items = self.scalars, self.assembler, quantifier.args[0]
        even = [test for test in tests if not self._varies(test)]
        first = [test for test in even if not test.loops_or_calls()]
        is_long = items.op is Op.EVERY and len(self.problem.extent(items.type)) > WORD
        if self._varies(items) or (is_long and not first):  # A long range is better off as words itself.
            raise NoBitboard
        for bound in items.args:
            care = self._defined(bound, care)
        known, done = dict(scalars.known), Label()
        unmet = assembler.emit("move", assembler.register(), care)
        assembler.emit("jump_unless", left=unmet, otherwise=done)
        following = scalars.loop(quantifier.local, items, conjunction(first), done, done)
        met = self.truth(conjunction([test for test in tests if test not in even]), unmet).true
        assembler.emit("jump_unless", left=met, otherwise=following)
        scalars.require(conjunction([test for test in even if test not in first]), True, following, following)
        assembler.emit("word_xor", unmet, unmet, met)
        assembler.emit("jump_if", left=unmet, otherwise=following)
        assembler.place(done)
        scalars.known = known
        return Truth(self._without(care, unmet), care)


def _replaced(expr: Expr, part: Expr, value: Expr) -> Expr:
    return expr.rewrite(lambda other: value if other == part else None)


def _gain(coordinate: Expr, op: Op) -> tuple[Expr | None, Expr]:
    """The cell and the gain in `c.row + gain`, or the like."""
    if coordinate.op is op:
        return coordinate.args[0], const(0, INT)
    if coordinate.op in (Op.ADD, Op.SUB) and coordinate.args[0].op is op:
        start, gain = coordinate.args
        return start.args[0], gain if coordinate.op is Op.ADD else Expr(Op.SUB, INT, (const(0, INT), gain))
    return None, coordinate
