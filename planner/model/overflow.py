"""Refuses rules whose arithmetic could overflow on a map, so that no back end has to watch for that.

This is interval analysis. A variable may hold any value of its range, a table any of its entries, and either side
of a condition may be taken. Declarations and checks need none of it, because they run on the evaluator alone,
which stops at the value itself.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, product
from math import prod
from typing import TypeAlias

from planner.language.diagnostics import Span
from planner.language.tree import (
    LARGEST,
    MAX_RANGE,
    QUANTIFIERS,
    Assign,
    Block,
    Cost,
    Expr,
    For,
    Function,
    If,
    Let,
    Local,
    MovePiece,
    Op,
    Require,
    Together,
    Variable,
    While,
    statements_in,
    too_large,
)
from planner.model.evaluator import ARITHMETIC
from planner.model.instance import distinct
from planner.model.map_values import MapValues

# The values that an expression may have. No interval mixes negative values, zero and positive ones, so every
# operator but `%` takes its extremes at their ends. A value that is not a number has no intervals.
Intervals: TypeAlias = frozenset[tuple[int, int]]

_NOT_A_NUMBER: Intervals = frozenset()
_MOST_LISTED = 20_000  # Values of one expression, when they are followed one by one.


def refuse_overflow(problem: MapValues, blocks: Sequence[Block], expressions: Sequence[Expr]) -> None:
    """Raises `InputError` at the first operation that is not sure to stay within `LARGEST`."""
    # An interval across zero holds the smallest divisor of all, so a second try follows values one by one.
    for most_listed in (0, _MOST_LISTED):
        analysis = _Analysis(problem, most_listed)
        try:
            for block in blocks:
                analysis.action(block)
            for expr in expressions:
                analysis.values(expr)
            return
        except _Overflow as overflow:
            doubt = overflow
    hint = "use smaller units, divide sooner, or narrow the ranges of what it reads"
    verb = f"on {problem.map.source.name} it may reach"
    raise too_large(doubt.span, doubt.expr.type, doubt.value, verb, hint)


def bounds(problem: MapValues, expr: Expr, lets: Iterable[Let]) -> tuple[int, int]:
    """A number that comes after these `let`s is never below the first, nor above the second."""
    analysis = _Analysis(problem, 0)
    try:
        analysis.action(tuple(lets))
        return _ends(analysis.values(expr))
    except _Overflow:
        return -LARGEST, LARGEST


class _Overflow(Exception):
    def __init__(self, expr: Expr, value: int, span: Span | None) -> None:
        self.expr, self.value, self.span = expr, value, span


class _Analysis:
    def __init__(self, problem: MapValues, most_listed: int) -> None:
        self._problem, self._most_listed = problem, most_listed
        self._locals: dict[Local, Intervals] = {}
        self._tables: dict[Variable, Intervals] = {}
        self._calls: dict[tuple[Function, tuple[Intervals, ...]], Intervals] = {}
        self._gains = self._losses = 0  # The most that an action's `cost` lines add, and take off.

    def action(self, body: Block) -> None:
        self._gains = self._losses = 0
        self._block(body, 1)

    def _block(self, block: Block, runs: int) -> None:
        for statement in block:
            match statement:
                case Let(local, value):
                    self._locals[local] = self.values(value)
                case Assign(_, at, value):
                    for expr in filter(None, (at, value)):
                        self.values(expr)
                case Require(condition):
                    self.values(condition)
                case If(condition, then, otherwise):
                    self.values(condition)
                    self._block(then + otherwise, runs)
                case For(local, items, where, body):
                    count = self._bind(local, items)
                    self.values(where)
                    self._block(body, runs * count)
                case While(condition, body):
                    self.values(condition)
                    self._block(body, runs * self._most_rounds(body))
                case Together() | MovePiece():
                    self._block(statement.body, runs)
                case Cost():
                    self._cost(statement, runs if statement.adds else 1)

    def _cost(self, cost: Cost, runs: int) -> None:
        """A cost that only grows may do so without limit: the search holds it at a value that no plan may pay.
        One that grows and shrinks could come back from there.
        """
        low, high = _ends(self.values(cost.value))
        self._gains += runs * max(high, 0)
        self._losses += runs * max(-low, 0)
        if min(self._gains, self._losses) > LARGEST // 2:
            raise _Overflow(cost.value, self._gains + self._losses, cost.span)

    def _most_rounds(self, body: Block) -> int:
        """A loop that ends never repeats a state. Where states are countless, it is taken to run a million times."""
        problem, written = self._problem, {s.variable for s in statements_in(body) if isinstance(s, Assign)}
        if any(variable.index for variable in written):
            return MAX_RANGE
        return prod(len(problem.extent(variable.type)) + 1 for variable in written)

    def _bind(self, item: Local, items: Expr) -> int:
        """Gives an item the values of its range, and returns the most items that there can be."""
        problem, args = self._problem, [self.values(arg) for arg in items.args]
        if items.op is Op.BETWEEN:
            low, high = _ends(args[0])[0], _ends(args[1])[1]
            self._locals[item] = self._between(low, high)
            return max(0, high - low + 1)
        if items.op is Op.ITEMS:
            self._locals[item] = self._among(problem.items(items.given))
            return len(problem.items(items.given))
        return max(problem.rows, problem.columns) if items.op is Op.RAY else len(problem.extent(items.type))

    def values(self, expr: Expr) -> Intervals:
        """Checks the expression and all within it."""
        if not (expr.type.numeric or expr.calculates):
            return _NOT_A_NUMBER
        if expr.op in QUANTIFIERS:
            found = self._quantified(expr)
        else:
            args = tuple([self.values(arg) for arg in expr.args])
            if expr.op is Op.CALL:
                return self._call(expr.function, args)
            found = self._operation(expr, args) if expr.type.numeric else _NOT_A_NUMBER
        for low, high in found:
            if max(-low, high) > LARGEST:
                raise _Overflow(expr, max(_ends(found), key=abs), expr.span)
        return found

    def _call(self, function: Function, args: tuple[Intervals, ...]) -> Intervals:
        if (function, args) not in self._calls:
            self._locals.update(zip(function.parameters, args, strict=True))
            self._calls[function, args] = self.values(function.body)
        return self._calls[function, args]

    def _quantified(self, expr: Expr) -> Intervals:
        items, where, body = expr.args
        count = self._bind(expr.local, items)
        self.values(where)
        terms = self.values(body)
        if not expr.type.numeric:
            return _NOT_A_NUMBER
        if expr.op in (Op.FIRST, Op.THE):
            return self._locals[expr.local]
        if expr.op is Op.SUM:
            low, high = _ends(terms)
            if low < 0 < high or not count:
                return self._between(count * low, count * high)
            terms = frozenset((min(low, count * low), max(high, count * high)) for low, high in terms)
        return terms | {(0, 0)}

    def _operation(self, expr: Expr, args: tuple[Intervals, ...]) -> Intervals:
        problem = self._problem
        match expr.op:
            case Op.CONST:
                return frozenset([(expr.value, expr.value)])
            case Op.LOCAL if expr.local in self._locals:
                return self._locals[expr.local]
            case Op.LOCAL | Op.READ:  # An action's parameter, or a variable.
                extent = problem.extent(expr.type)
                return self._between(extent.start, extent.stop - 1)
            case Op.LOOKUP:
                if expr.variable not in self._tables:
                    self._tables[expr.variable] = self._among(distinct(problem.table(expr.variable)))
                return self._tables[expr.variable]
            case Op.GIVEN:
                return self._among([problem.given(expr.given)])
            case Op.ITEM:
                return self._among(problem.items(expr.given))
            case Op.LENGTH:
                return self._among([len(problem.items(expr.given))])
            case Op.IF:
                return args[1] | args[2]
            case Op.UNDEFINED:
                return _NOT_A_NUMBER
            case Op.ROW:
                return self._between(0, problem.rows - 1)
            case Op.COLUMN:
                return self._between(0, problem.columns - 1)
            case Op.DISTANCE | Op.CHEBYSHEV:
                return self._between(0, problem.rows + problem.columns - 2)
            case Op.DOWN:
                return self._among({down for down, _ in problem.domain.offsets})
            case Op.ACROSS:
                return self._among({across for _, across in problem.domain.offsets})
        return self._calculated(expr.op, args)

    def _calculated(self, op: Op, args: tuple[Intervals, ...]) -> Intervals:
        if prod(map(len, args)) > self._most_listed:
            args = tuple(map(_merged, args))
        results = []
        for operands in product(*args):
            low, high = operands[-1]
            if (op in (Op.DIV, Op.MOD, Op.RATIO) and low == 0) or (op is Op.SQRT and low < 0):
                continue  # Undefined.
            corners = [ARITHMETIC[op](*ends) for ends in product(*map(set, operands))]
            if op is Op.MOD and len(corners) > 1:
                corners = [0, high - 1] if low > 0 else [low + 1, 0]
            results += _split(min(corners), max(corners))
        return frozenset(results)

    def _between(self, low: int, high: int) -> Intervals:
        if high - low < self._most_listed:
            return self._among(range(low, high + 1))
        return frozenset(_split(low, high))

    def _among(self, values: Collection[int]) -> Intervals:
        if len(values) <= max(1, self._most_listed):
            return frozenset((value, value) for value in values)
        signs = ([v for v in values if v < 0], [v for v in values if v == 0], [v for v in values if v > 0])
        return frozenset((min(alike), max(alike)) for alike in signs if alike)


def _split(low: int, high: int) -> list[tuple[int, int]]:
    """An interval's negative values, its zero and its positive values."""
    parts = ((low, min(high, -1)), (max(low, 0), min(high, 0)), (max(low, 1), high))
    return [(low, high) for low, high in parts if low <= high]


def _ends(intervals: Iterable[tuple[int, int]]) -> tuple[int, int]:
    ends = [end for interval in intervals for end in interval]
    return min(ends, default=0), max(ends, default=0)


def _merged(intervals: Intervals) -> Intervals:
    """At most one interval for each sign."""
    signs = groupby(sorted(intervals), key=lambda interval: (interval[0] >= 0, interval[0] > 0))
    return frozenset(_ends(alike) for _, alike in signs)
