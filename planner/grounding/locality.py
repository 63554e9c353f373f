"""Tells whether a move depends only on the cells around its mover. Cells that look alike then share its diagram."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from planner.language.tree import (
    NONE,
    Assign,
    Block,
    Cost,
    Expr,
    If,
    Let,
    Lose,
    Op,
    Require,
    Symbol,
    Together,
    Variable,
)
from planner.machine.statements import GroundMove

Offsets: TypeAlias = frozenset[tuple[int, int]]  # In rows and columns.

_MOST_OFFSETS = 25  # Two steps in any of eight directions.


class Neighbourhood(NamedTuple):
    offsets: Offsets  # From the mover's cell to those that the move looks at.
    fields: list[Variable]  # Those of the map that it reads there.


class _NotLocal(Exception):
    pass


def neighbourhood(
    move: GroundMove, body: Block, mover: Variable, directions: Sequence[tuple[int, int]]
) -> Neighbourhood | None:
    """None unless every cell that the move mentions is a few steps from the mover's, and is only looked at."""
    walker = _Walker(directions)
    known: dict[Symbol, Offsets] = {mover: walker.offsets}
    for parameter, argument in zip(move.action.parameters, move.arguments, strict=True):
        if parameter.type.kind == "direction" and argument != NONE:
            known[parameter] = frozenset([directions[argument]])
    try:
        walker.block(body, known)
    except _NotLocal:
        return None
    return Neighbourhood(walker.offsets, list(walker.fields))


class _Walker:
    def __init__(self, directions: Sequence[tuple[int, int]]) -> None:
        self.offsets: Offsets = frozenset([(0, 0)])
        self.fields: dict[Variable, None] = {}
        self._directions = directions

    def block(self, block: Block, known: dict[Symbol, Offsets]) -> None:
        """`known` has the values that the mover and each local may have."""
        for statement in block:
            match statement:
                case Let(local, value):
                    known[local] = self._values(value, known)
                case Assign(variable, None, value) if variable in known:
                    known[variable] = self._values(value, known)
                case Assign(variable, at, value) if variable.type.kind != "cell" and not variable.is_field:
                    self._values(variable.read(at), known)
                    self._values(value, known)
                case Together(variables, body) if known.keys().isdisjoint(variables):
                    self.block(body, known)
                case If(condition, then, otherwise):
                    self._values(condition, known)
                    other = dict(known)
                    self.block(then, known)
                    self.block(otherwise, other)
                    known.update({symbol: more | known.get(symbol, more) for symbol, more in other.items()})
                case Require(value) | Cost(value):
                    self._values(value, known)
                case Lose():
                    pass
                case _:
                    raise _NotLocal

    def _values(self, expr: Expr, known: dict[Symbol, Offsets]) -> Offsets:
        """Where a cell may lie from where the move began, or where a direction may lead. Empty for other values."""
        op, kind = expr.op, expr.type.kind
        args = [self._values(arg, known) for arg in expr.args]
        if op is Op.CALL:
            return self._values(expr.function.body, dict(zip(expr.function.parameters, args, strict=True)))
        if op is Op.STEP:
            reached = frozenset((r + down, c + across) for r, c in args[0] for down, across in args[1])
            self.offsets |= reached
            if len(self.offsets) > _MOST_OFFSETS:
                raise _NotLocal
            return reached
        if op is Op.IF or (op is Op.CONST and expr.value == NONE):
            return frozenset().union(*args)
        if op in (Op.LOCAL, Op.READ) and isinstance(expr.ref, Symbol) and expr.ref in known and not args:
            return known[expr.ref]
        if kind == "cell" or (op not in (Op.LOOKUP, Op.EQ) and any(a.type.kind == "cell" for a in expr.args)):
            raise _NotLocal
        if op is Op.LOOKUP and expr.args and expr.args[0].type.kind == "cell":
            self.fields[expr.variable] = None
        return frozenset(self._directions if kind == "direction" else ())
