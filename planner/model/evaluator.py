"""The meaning of expressions. One walk turns a tree into nested closures, which then run on frames."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import add, floordiv, mod, mul, sub

from planner.language.tree import (
    LARGEST,
    NEEDS_VALUES,
    NONE,
    QUANTIFIERS,
    SCALE,
    Expr,
    Function,
    Local,
    Op,
    Symbol,
    too_large,
)
from planner.model.frames import CHANGES, SCALARS, Code, Frame, Undefined, or_false
from planner.model.map_values import MapValues
from planner.model.quantifiers import compile_quantifier
from planner.model.recursion import compile_fixpoint, compile_recursive_call
from planner.model.state import State

_MOST_REMEMBERED = 100_000  # Results of one function.
ARITHMETIC: dict[Op, Callable[..., int]] = {
    Op.ADD: add,
    Op.SUB: sub,
    Op.MUL: mul,
    Op.DIV: floordiv,
    Op.MOD: mod,
    Op.ABS: abs,
    Op.MIN: min,
    Op.MAX: max,
    # Through floats, in this order, so that every back end rounds alike.
    Op.PRODUCT: lambda a, b: round(float(a) * float(b) / SCALE),
    Op.RATIO: lambda a, b: round(float(a) / float(b) * SCALE),
    Op.SQRT: lambda a: round(math.sqrt(float(a) / SCALE) * SCALE),
}


class Evaluator:
    """Compiles expressions for one problem. Make a frame only after compiling what will run on it."""

    def __init__(self, problem: MapValues) -> None:
        self.problem = problem
        self._slots: dict[Symbol, int] = {v: SCALARS + n for n, v in enumerate(problem.domain.scalars)}
        self._bodies: dict[Expr, Code] = {}
        self._results: dict[Function, dict[tuple[int, ...], int]] = {}  # A function reads only the map.
        self._operators = _operators(problem.columns, problem.domain.offsets)

    def slot(self, symbol: Symbol) -> int:
        return self._slots.setdefault(symbol, SCALARS + len(self._slots))

    def frame(self, state: State | None = None) -> Frame:
        return self.widen([dict(state.changes), 0, *state.scalars] if state else [{}, 0])

    def widen(self, frame: Frame) -> Frame:
        """Gives a frame the slots of all that has been compiled since it was made."""
        frame += [0] * (SCALARS + len(self._slots) - len(frame))
        return frame

    def function(self, expr: Expr, parameters: Sequence[Local] = ()) -> Callable[..., int]:
        """A Python function for an expression that reads only the map and the given locals."""
        code, slots = self.compile(expr), [self.slot(parameter) for parameter in parameters]
        frame = self.frame()

        def call(*args: int) -> int:
            for slot, value in zip(slots, args, strict=True):
                frame[slot] = value
            return code(frame)

        return call

    def value(self, expr: Expr, state: State | None = None) -> int:
        return int(self.compile(expr)(self.frame(state)))

    def compile(self, expr: Expr) -> Code:
        if expr.op in QUANTIFIERS:
            return compile_quantifier(self, expr)
        if expr.op is Op.FIXPOINT:
            return compile_fixpoint(self, expr)
        args = [self.compile(arg) for arg in expr.args]
        if expr.op in self._operators:
            return _strict(expr, self._operators[expr.op], args)
        code: Code = getattr(self, f"_{expr.op}")(expr, *args)
        return code

    def _is_here(self, expr: Expr) -> bool:
        return expr.op is Op.READ and expr.ref is self.problem.domain.here

    def _const(self, expr: Expr) -> Code:
        return _always(expr.value)

    def _given(self, expr: Expr) -> Code:
        return _always(self.problem.given(expr.given))

    def _length(self, expr: Expr) -> Code:
        return _always(len(self.problem.items(expr.given)))

    def _local(self, expr: Expr) -> Code:
        slot = self.slot(expr.local if expr.op is Op.LOCAL else expr.variable)
        return lambda frame: frame[slot]

    def _lookup(self, expr: Expr, index: Code | None = None) -> Code:
        table = self.problem.table(expr.variable)
        if index is None:
            return _always(table[0])
        low, size = self.problem.keys(expr.variable).start, len(table)

        def lookup(frame: Frame) -> int:
            position = index(frame) - low
            if 0 <= position < size:
                return table[position]
            raise _missing_index(expr)

        def at_agent(frame: Frame) -> int:
            return table[frame[SCALARS]]

        return at_agent if self._is_here(expr.args[0]) else lookup

    def _read(self, expr: Expr, index: Code | None = None) -> Code:
        if index is None:
            return self._local(expr)
        variable = expr.variable
        table, keys = self.problem.table(variable), self.problem.keys(variable)

        def read(frame: Frame) -> int:
            key = index(frame)
            if key not in keys:
                raise _missing_index(expr)
            value: int = frame[CHANGES].get((variable, key), table[key - keys.start])
            return value

        return read

    def _item(self, expr: Expr, index: Code) -> Code:
        items = self.problem.items(expr.given)

        def item(frame: Frame) -> int:
            position = index(frame)
            if 0 <= position < len(items):
                return items[position]
            raise Undefined(expr, f"`{expr.given.name}` has no item {position}")

        return item

    def _call(self, expr: Expr, *args: Code) -> Code:
        function = expr.function
        if function.body not in self._bodies:
            self._bodies[function.body] = self.compile(function.body)
        body, slots = self._bodies[function.body], [self.slot(parameter) for parameter in function.parameters]

        def call(frame: Frame) -> int:
            for slot, value in zip(slots, [arg(frame) for arg in args], strict=True):
                frame[slot] = value
            return body(frame)

        def call_with_one(frame: Frame) -> int:
            frame[slots[0]] = args[0](frame)
            return body(frame)

        if not any(part.op in QUANTIFIERS for part in function.body.walk()):
            return call_with_one if len(args) == 1 else call
        known = self._results.setdefault(function, {})

        def remembered(frame: Frame) -> int:
            key = tuple([arg(frame) for arg in args])
            if key not in known:
                if len(known) == _MOST_REMEMBERED:
                    known.clear()
                for slot, value in zip(slots, key, strict=True):
                    frame[slot] = value
                known[key] = body(frame)
            return known[key]

        return remembered

    def _recur(self, expr: Expr, *args: Code) -> Code:
        return compile_recursive_call(*args)

    def _undefined(self, expr: Expr) -> Code:
        def fail(frame: Frame) -> int:
            raise Undefined(expr, "it has no value")

        return fail

    def _defined(self, expr: Expr, value: Code) -> Code:
        return or_false(lambda frame: value(frame) is not None)

    def _not(self, expr: Expr, value: Code) -> Code:
        return lambda frame: not value(frame)

    def _and(self, expr: Expr, left: Code, right: Code) -> Code:
        return lambda frame: left(frame) and right(frame)

    def _or(self, expr: Expr, left: Code, right: Code) -> Code:
        return lambda frame: left(frame) or right(frame)

    def _if(self, expr: Expr, condition: Code, then: Code, otherwise: Code) -> Code:
        return lambda frame: then(frame) if condition(frame) else otherwise(frame)

    def _eq(self, expr: Expr, left: Code, right: Code) -> Code:
        if expr.args[1].op is Op.CONST:
            constant = expr.args[1].value
            return lambda frame: left(frame) == constant
        return lambda frame: left(frame) == right(frame)

    def _lt(self, expr: Expr, left: Code, right: Code) -> Code:
        return lambda frame: left(frame) < right(frame)

    def _in(self, expr: Expr, value: Code) -> Code:
        options = frozenset(expr.options)
        return lambda frame: value(frame) in options

    def _step(self, expr: Expr, cell: Code, direction: Code) -> Code:
        origin, heading = expr.args
        neighbour, columns = self.problem.neighbour, self.problem.columns
        if not self._is_here(origin) or heading.op is not Op.CONST:
            return lambda frame: neighbour(cell(frame), direction(frame))
        if heading.value == NONE or self.problem.map.present or self.problem.domain.is_hexagonal:
            return lambda frame: neighbour(frame[SCALARS], heading.value)
        down, across = self.problem.domain.offsets[heading.value]
        jump, size = down * columns + across, self.problem.rows * columns
        edge = {-1: 0, 0: NONE, 1: columns - 1}[across]

        def from_agent(frame: Frame) -> int:
            """The commonest expression of all, so it is spelt out for replays."""
            here: int = frame[SCALARS]
            return here + jump if 0 <= here + jump < size and here % columns != edge else NONE

        return from_agent

    def _turn(self, expr: Expr, direction: Code) -> Code:
        count = len(expr.type.values)
        turned = [*((d + expr.value) % count for d in range(count)), NONE]  # `none` is the last index.
        return lambda frame: turned[direction(frame)]

    def _cell(self, expr: Expr, row: Code, column: Code) -> Code:
        cell_at = self.problem.cell_at
        return lambda frame: cell_at(row(frame), column(frame))


def _always(value: int) -> Code:
    return lambda frame: value


def _missing_index(expr: Expr) -> Undefined:
    index = expr.variable.index
    assert index
    if index.kind == "cell":
        return Undefined(expr, "a cell is off the map")
    asked = "a number out of range" if index.numeric else "`none`"
    return Undefined(expr, f"`{expr.variable.name}` is asked of {asked}")


@lru_cache(maxsize=16)
def _operators(columns: int, offsets: tuple[tuple[int, int], ...]) -> dict[Op, Callable[..., int]]:
    return {
        **ARITHMETIC,
        Op.ROW: lambda cell: cell // columns,
        Op.COLUMN: lambda cell: cell % columns,
        Op.DOWN: lambda d: offsets[d][0],
        Op.ACROSS: lambda d: offsets[d][1],
        Op.DIAGONAL: [0 not in offset for offset in offsets].__getitem__,
        Op.DISTANCE: lambda a, b: abs(a // columns - b // columns) + abs(a % columns - b % columns),
        Op.CHEBYSHEV: lambda a, b: max(abs(a // columns - b // columns), abs(a % columns - b % columns)),
    }


def _strict(expr: Expr, operator: Callable[..., int], args: list[Code]) -> Code:
    """An operator that needs the values of all of its arguments."""
    needs_values = expr.op in NEEDS_VALUES
    missing = "a cell is off the map" if expr.args[0].type.kind == "cell" else "a direction is `none`"
    first, last = args[0], args[-1]

    def unary(frame: Frame) -> int:
        value = first(frame)
        if value < 0 and (needs_values or expr.op is Op.SQRT):
            raise Undefined(expr, missing if needs_values else "a negative number has no square root")
        return operator(value)

    def binary(frame: Frame) -> int:
        left, right = first(frame), last(frame)
        if needs_values and (left == NONE or right == NONE):
            raise Undefined(expr, missing)
        try:
            value = operator(left, right)
        except ZeroDivisionError:
            raise Undefined(expr, "it divides by zero") from None
        if abs(value) > LARGEST:
            raise too_large(expr.span, expr.type, value)
        return value

    return unary if len(args) == 1 else binary
