"""Tells whether a mover's moves depend only on the cells around it. Cells that look alike then share their diagrams."""

from collections.abc import Iterable
from typing import NamedTuple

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
    Variable,
)

_FARTHEST = 2


class Neighbourhood(NamedTuple):
    steps: int  # The most that a move looks ahead.
    fields: list[Variable]  # Those of the map that it reads there.


class _NotLocal(Exception):
    pass


def neighbourhood(bodies: Iterable[Block], mover: Variable) -> Neighbourhood | None:
    """None unless every cell that the moves mention is a few steps from the mover's, and is only looked at."""
    walker = _Walker()
    try:
        for body in bodies:
            walker.action(body, mover)
    except _NotLocal:
        return None
    return Neighbourhood(walker.farthest, list(walker.fields))


class _Walker:
    def __init__(self) -> None:
        self.farthest = 0
        self.fields: dict[Variable, None] = {}

    def action(self, body: Block, mover: Variable) -> None:
        self._block(body, {mover: 0})

    def _block(self, block: Block, steps: dict[Symbol, int]) -> None:
        """`steps` has, for the mover and each local that holds a cell, how far it may be from where the move began."""
        for statement in block:
            match statement:
                case Let(local, value):
                    steps[local] = self._steps(value, steps)
                case Assign(variable, None, value) if variable in steps or variable.type.kind != "cell":
                    far = self._steps(value, steps)
                    steps.update({variable: far} if variable in steps else {})
                case If(condition, then, otherwise):
                    self._steps(condition, steps)
                    other = dict(steps)
                    self._block(then, steps)
                    self._block(otherwise, other)
                    steps.update({symbol: max(far, steps.get(symbol, 0)) for symbol, far in other.items()})
                case Require(value) | Cost(value):
                    self._steps(value, steps)
                case Lose():
                    pass
                case _:
                    raise _NotLocal

    def _steps(self, expr: Expr, steps: dict[Symbol, int]) -> int:
        """How far a cell may be. 0 for any other value."""
        op, is_cell = expr.op, expr.type.kind == "cell"
        args = [self._steps(arg, steps) for arg in expr.args]
        if op is Op.CALL:
            return self._steps(expr.function.body, dict(zip(expr.function.parameters, args, strict=True)))
        if op is Op.STEP and args[0] < _FARTHEST:
            self.farthest = max(self.farthest, args[0] + 1)
            return args[0] + 1
        if op is Op.IF or (op is Op.CONST and expr.value == NONE):
            return max(args, default=0)
        if op in (Op.LOCAL, Op.READ) and isinstance(expr.ref, Symbol) and expr.ref in steps and not args:
            return steps[expr.ref]
        if is_cell or (op not in (Op.LOOKUP, Op.EQ) and any(arg.type.kind == "cell" for arg in expr.args)):
            raise _NotLocal
        if op is Op.LOOKUP and expr.args and expr.args[0].type.kind == "cell":
            self.fields[expr.variable] = None
        return 0
