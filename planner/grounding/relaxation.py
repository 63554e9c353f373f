"""Relaxes rules by forgetting variables. Whatever the real moves can do to the rest, the relaxed ones can do too,
at no greater cost.
"""

from collections import Counter
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from planner.analysis.effects import assignments
from planner.language.diagnostics import InputError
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
    holds,
    joined,
    local_variables,
    negated,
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
    relaxed, forgotten = relax(bodies, [variable])
    is_open = any(_is_open(expr) for body in relaxed.values() for expr in expressions_in(body))
    same_costs = all(_costs(bodies[name]) == _costs(relaxed[name]) for name in bodies)
    return relaxed if forgotten == {variable} and same_costs and not is_open else None


def without_costs(block: Block) -> Block:
    """A move then applies at least as often, and has the same effects."""
    return tuple(with_blocks(s, without_costs) for s in block if not isinstance(s, Cost))


def _is_open(expr: Expr) -> bool:
    return any(isinstance(part.ref, OpenChoice) for part in expr.walk())


def _costs(body: Block) -> list[Cost]:
    return [statement for statement in statements_in(body) if isinstance(statement, Cost)]


def _only_refuses(block: Block, unseen: Container[Variable] = ()) -> bool:
    """A move that may pass over such a block does at least as well by doing so. Some writes may go `unseen`."""
    return not _costs(block) and all(assign.variable in unseen for assign in assignments(block))


def _local_reads(block: Block) -> Counter[Variable]:
    parts = (part for expr in expressions_in(block) for part in expr.walk())
    return Counter(part.variable for part in parts if part.op is Op.READ and part.variable.is_local)


class _Relaxer:
    def __init__(self, forgotten: Iterable[Variable]) -> None:
        self.unknown: set[Symbol] = set(forgotten)
        self._cost_is_unknown = False
        self._body: Block = ()

    def action(self, body: Block) -> Block:
        self._body, self._cost_is_unknown = body, False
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

    def _known_needs(self, test: Expr) -> list[Expr]:
        """Conditions that read nothing unknown, and that are all true whenever the test is."""
        if not self._is_unknown(test):
            return [test]
        if test.op is Op.NOT and test.args[0].op is Op.OR:
            return [need for side in test.args[0].args for need in self._known_needs(negated(side))]
        return [need for side in test.args for need in self._known_needs(side)] if test.op is Op.AND else []

    def _requirement(self, require: Require) -> Require | None:
        with suppress(InputError):  # Joined anew, the needs may be too deep.
            if needs := self._known_needs(require.condition):
                return require._replace(condition=joined(Op.AND, needs))
        return None

    def _branch(self, branch: If) -> If | None:
        condition, then, otherwise = branch.condition, self._block(branch.then), self._block(branch.otherwise)
        if not (self._is_unknown(condition) and _only_refuses(then + otherwise)):
            return If(self._condition(condition), then, otherwise, branch.span)
        # Of `if here.pit or here == monster`, the pit is still a reason.
        with suppress(InputError):  # Written out, the reasons may be too large.
            reasons = [holds(negated(need)) for need in self._known_needs(negated(condition))]
            if reasons and then:
                return If(joined(Op.OR, reasons), then, (), branch.span)
        return None

    def _loop(self, loop: For) -> For | None:
        body = self._block(loop.body)
        if self._is_unknown(loop.where):
            read_elsewhere = _local_reads(self._body) - _local_reads((loop,))
            if _only_refuses(body, set(local_variables(body)).difference(read_elsewhere)):
                return None
        return loop._replace(where=self._filter(loop.where), body=body) if body else None

    def _filter(self, where: Expr) -> Expr:
        """An item is also passed over if an unknown part is undefined, whatever the other parts say."""
        if not self._is_unknown(where):
            return where
        is_defined = OpenChoice("defined", BOOL).use()
        with suppress(InputError):  # The filter may have no level to spare.
            return Expr(Op.AND, BOOL, (self._condition(where), is_defined))
        return is_defined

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
            case Require():
                return self._requirement(statement)
            case If():
                return self._branch(statement)
            case Together(variables, body, span):
                if relaxed := self._block(body):
                    return Together(tuple(v for v in variables if v not in self.unknown), relaxed, span)
            case MovePiece():
                return statement._replace(body=self._block(statement.body))
            case For(items=items) if not self._is_unknown(items):
                return self._loop(statement)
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
