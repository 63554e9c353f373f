"""Relaxes rules by forgetting variables. Whatever the real moves can do to the rest, the relaxed ones can do too,
at no greater cost.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from planner.language.tree import (
    BOOL,
    INT,
    Assign,
    Block,
    Cost,
    Expr,
    For,
    If,
    Let,
    Local,
    MovePiece,
    Op,
    Require,
    Statement,
    Symbol,
    Variable,
    While,
    const,
    expressions_in,
    statements_in,
)


class OpenChoice(Local):
    """Stands for a condition that reads something forgotten, and may go either way."""


class Relaxation(NamedTuple):
    bodies: Mapping[str, Block]  # By the action's name.
    forgotten: frozenset[Variable]  # Those asked for, and all that is worked out from them.


def relax(bodies: Mapping[str, Block], forgotten: Iterable[Variable]) -> Relaxation:
    relaxer = _Relaxer(forgotten)
    while True:
        count = len(relaxer.unknown)
        relaxed = {name: relaxer.action(body) for name, body in bodies.items()}
        if len(relaxer.unknown) == count:
            return Relaxation(relaxed, frozenset(s for s in relaxer.unknown if isinstance(s, Variable)))


class _Relaxer:
    def __init__(self, forgotten: Iterable[Variable]) -> None:
        self.unknown: set[Symbol] = set(forgotten)
        self._cost_is_unknown = False

    def action(self, body: Block) -> Block:
        self._cost_is_unknown = False
        relaxed = self._block(body)
        return (*relaxed, Cost(const(0, INT), False, body[0].span)) if self._cost_is_unknown else relaxed

    def _is_unknown(self, *exprs: Expr | None) -> bool:
        parts = (part for expr in exprs if expr for part in expr.walk())
        return any(part.op in (Op.READ, Op.LOCAL) and part.ref in self.unknown for part in parts)

    def _condition(self, test: Expr) -> Expr:
        if not self._is_unknown(test):
            return test
        if test.op in (Op.NOT, Op.AND, Op.OR):
            return test.with_args(tuple(map(self._condition, test.args)))
        return OpenChoice("unknown", BOOL).use()

    def _block(self, block: Block) -> Block:
        return tuple(relaxed for statement in block if (relaxed := self._statement(statement)))

    def _statement(self, statement: Statement) -> Statement | None:
        match statement:
            case Let(local, value) if self._is_unknown(value):
                self.unknown.add(local)
            case Assign(variable, at, value) if variable in self.unknown or self._is_unknown(at, value):
                self.unknown.add(variable)
            case Cost(value) if self._is_unknown(value):
                self._cost_is_unknown = True
            case Require(condition):
                return statement._replace(condition=self._condition(condition))
            case If(condition, then, otherwise, span):
                return If(self._condition(condition), self._block(then), self._block(otherwise), span)
            case MovePiece():
                return statement._replace(body=self._block(statement.body))
            case For(_, items, where, body) if not self._is_unknown(items):
                return statement._replace(where=self._condition(where), body=self._block(body))
            case While(condition, body) if not self._is_unknown(condition, *expressions_in(body)):
                return statement._replace(body=self._block(body))
            case For(body=body) | While(body=body):
                for inner in statements_in(body):
                    self._cost_is_unknown |= isinstance(inner, Cost)
                    if isinstance(inner, Assign):
                        self.unknown.add(inner.variable)
            case _:
                return statement
        return None
