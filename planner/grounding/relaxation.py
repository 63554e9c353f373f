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
    Lose,
    MovePiece,
    Op,
    Require,
    Statement,
    Symbol,
    Together,
    Variable,
    While,
    const,
    expressions_in,
    operands,
    statements_in,
    with_blocks,
)
from planner.machine.expressions import OpenChoice


class Relaxation(NamedTuple):
    bodies: Mapping[str, Block]  # By the action's name.
    forgotten: frozenset[Variable]  # Those asked for, and all that is worked out from them.


def relax(bodies: Mapping[str, Block], forgotten: Iterable[Variable]) -> Relaxation:
    relaxer = _Relaxer(forgotten)
    while True:
        count = len(relaxer.unknown)
        relaxed = {name: relaxer.action(body) for name, body in bodies.items()}
        if len(relaxer.unknown) == count:
            in_state = (s for s in relaxer.unknown if isinstance(s, Variable) and not s.is_local)
            return Relaxation(relaxed, frozenset(in_state))


def without(bodies: Mapping[str, Block], variable: Variable) -> Mapping[str, Block] | None:
    """The rules with a variable left out, if it decides nothing but whether a move applies."""
    relaxation = relax(bodies, [variable])
    relaxed = {name: _permissive(body) for name, body in relaxation.bodies.items()}
    is_open = any(_is_open(expr) for body in relaxed.values() for expr in expressions_in(body))
    same_costs = all(_costs(bodies[name]) == _costs(relaxed[name]) for name in bodies)
    return relaxed if relaxation.forgotten == {variable} and same_costs and not is_open else None


def without_costs(block: Block) -> Block:
    """A move then applies at least as often, and has the same effects."""
    return tuple(with_blocks(s, without_costs) for s in block if not isinstance(s, Cost))


def _is_open(expr: Expr) -> bool:
    return any(isinstance(part.ref, OpenChoice) for part in expr.walk())


def _costs(body: Block) -> list[Cost]:
    return [statement for statement in statements_in(body) if isinstance(statement, Cost)]


def _permissive(block: Block) -> Block:
    """Without the open conditions that can only refuse the move."""
    kept: list[Statement] = []
    for statement in block:
        match statement:
            case Require(condition) if _is_open(condition):
                parts = [part for part in operands(Op.AND, condition) if not _is_open(part)]
                kept += (statement._replace(condition=part) for part in parts)
            case If(condition, then, otherwise, span):
                only_refuses = all(
                    isinstance(s, Lose | Require | If) for s in statements_in(then + otherwise)
                )
                if not (only_refuses and _is_open(condition)):
                    kept.append(If(condition, _permissive(then), _permissive(otherwise), span))
            case For() | While() | Together() | MovePiece():
                kept.append(statement._replace(body=_permissive(statement.body)))
            case _:
                kept.append(statement)
    return tuple(kept)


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

    def _filter(self, where: Expr) -> Expr:
        """An item is also passed over if an unknown part is undefined, whatever the other parts say."""
        if not self._is_unknown(where):
            return where
        return Expr(Op.AND, BOOL, (self._condition(where), OpenChoice("defined", BOOL).use()))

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
                then, otherwise = self._block(then), self._block(otherwise)
                if then or otherwise or not self._is_unknown(condition):
                    return If(self._condition(condition), then, otherwise, span)
            case Together(variables, body, span):
                if relaxed := self._block(body):
                    return Together(tuple(v for v in variables if v not in self.unknown), relaxed, span)
            case MovePiece():
                return statement._replace(body=self._block(statement.body))
            case For(_, items, where, body) if not self._is_unknown(items):
                # An empty loop would still take an open choice for each item.
                if relaxed := self._block(body):
                    return statement._replace(where=self._filter(where), body=relaxed)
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
