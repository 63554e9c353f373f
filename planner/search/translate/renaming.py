"""Tests whether swapping some variables leaves the rules as they are, up to the order of what commutes."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import TypeAlias

from planner.language.tree import (
    QUANTIFIERS,
    Assign,
    Block,
    Expr,
    For,
    Let,
    Local,
    Op,
    Variable,
    const,
    operands,
)
from planner.model.problem import Problem
from planner.search.containers._meter import Meter
from planner.search.translate.functions import is_plain

Slot: TypeAlias = tuple[Variable, int]
_Scope: TypeAlias = Mapping[Local, Hashable]
_TOTAL = frozenset(
    {Op.CONST, Op.GIVEN, Op.LOCAL, Op.NOT, Op.AND, Op.OR, Op.EQ, Op.LT, Op.IN, Op.STEP, Op.TURN}
)
_MOST_ITEMS = 16  # Of a quantifier that is written out.
_WORK_PER_PART = 60


class _Unresolved(Exception):
    """A swapped variable is picked by an index that is only known when the move runs."""


class Renaming:
    """Each move, and the goal, gets a normal form. Two with the same form do the same."""

    def __init__(self, problem: Problem, meter: Meter) -> None:
        self.problem, self.meter = problem, meter
        self._numbers: dict[Hashable, int] = {}
        self._swapped: Mapping[Slot, Slot] = {}
        self._families: set[Variable] = set()
        self._original = self._forms()

    def is_symmetry(self, one: list[Slot], other: list[Slot]) -> bool:
        self._swapped = dict(zip([*one, *other], [*other, *one], strict=True))
        self._families = {variable for variable, _ in one}
        try:
            return self._forms() == self._original
        except _Unresolved:
            return False

    def _forms(self) -> tuple[Hashable, Counter[Hashable]]:
        moves: Counter[Hashable] = Counter()
        for move in self.problem.moves.values():
            arguments = zip(move.action.parameters, move.arguments, strict=True)
            moves[
                self._block(move.action.body, {local: const(value, local.type) for local, value in arguments})
            ] += 1
        return self._form(self.problem.domain.goal, {}), moves

    def _number(self, *form: Hashable) -> int:
        return self._numbers.setdefault(form, len(self._numbers))

    def _block(self, block: Block, outer: _Scope) -> int:
        scope, forms = dict(outer), []
        for statement in block:
            if isinstance(statement, For):
                scope[statement.local] = self._number("item", len(scope))
            if isinstance(statement, Assign):
                parts = [
                    self._form(statement.variable.read(statement.at), scope),
                    self._form(statement.value, scope),
                ]
            else:
                parts = [self._field(field, scope) for field in statement if not isinstance(field, Local)]
            if isinstance(statement, Let):
                scope[statement.local] = self._number("let", len(scope))
            forms.append(self._number(type(statement).__name__, *parts))
        return self._number(*forms)

    def _field(self, field: object, scope: _Scope) -> int:
        """Places and reasons do not count."""
        if isinstance(field, Expr):
            return self._form(field, scope)
        if type(field) is tuple:
            return self._block(field, scope)
        return self._number(field if isinstance(field, bool) else None)

    def _form(self, expr: Expr, scope: _Scope) -> int:
        self.meter.spend(_WORK_PER_PART)
        op = expr.op
        if op is Op.LOCAL:
            bound = scope[expr.local]
            return self._form(bound, {}) if isinstance(bound, Expr) else self._number("local", bound)
        if op is Op.READ:
            return self._read(expr, scope)
        if op is Op.CALL and all(map(is_plain, expr.args)):
            arguments = dict(zip(expr.function.parameters, expr.args, strict=True))
            if not any(part.op in QUANTIFIERS for part in expr.function.body.walk()):
                body = expr.function.body.rewrite(
                    lambda part: arguments[part.local] if part.op is Op.LOCAL else None
                )
                return self._form(body, scope)
        if op in QUANTIFIERS:
            return self._quantified(expr, scope)
        is_chain = op in (Op.MIN, Op.MAX) or (op in (Op.AND, Op.OR) and _is_total(expr))
        forms = [self._form(arg, scope) for arg in (operands(op, expr) if is_chain else expr.args)]
        ref = expr.type if op is Op.EVERY else expr.ref
        return self._number(op, ref, *(sorted(forms) if is_chain or op in (Op.EQ, Op.ADD) else forms))

    def _read(self, read: Expr, scope: _Scope) -> int:
        index: Hashable = read.args[0] if read.args else const(0, read.type)
        if isinstance(index, Expr) and index.op is Op.LOCAL:
            index = scope[index.local]
        if isinstance(index, Expr) and index.op is Op.CONST:
            slot = (read.variable, index.value)
            return self._number("slot", self._swapped.get(slot, slot))
        if read.variable in self._families:
            raise _Unresolved
        return self._number(Op.READ, read.variable, self._form(read.args[0], scope))

    def _quantified(self, expr: Expr, scope: _Scope) -> int:
        items, where, body = expr.args
        values = None
        if items.op is Op.BETWEEN and all(arg.op is Op.CONST for arg in items.args):
            values = range(items.args[0].value, items.args[1].value + 1)
        elif items.op is Op.EVERY:
            values = items.type.fixed_values()
        if values is None or len(values) > _MOST_ITEMS or expr.op not in (Op.ALL, Op.ANY):
            inner = {**scope, expr.local: self._number("item", len(scope))}
            return self._number(
                expr.op,
                items.type.name,
                self._form(items, scope),
                *(self._form(e, inner) for e in (where, body)),
            )
        forms = []
        for value in values:
            inner = {**scope, expr.local: const(value, expr.local.type)}
            passes = self._decided(where, inner)
            if passes is not False:
                forms.append(
                    self._number(None if passes else self._form(where, inner), self._form(body, inner))
                )
        return self._number(expr.op, *sorted(forms))

    def _decided(self, test: Expr, scope: _Scope) -> bool | None:
        """The value of a filter such as `other != me`, once both are constants."""
        known = test.rewrite(
            lambda part: b if part.op is Op.LOCAL and isinstance(b := scope.get(part.local), Expr) else None
        )
        is_fixed = _is_total(known) and not known.dynamic and not known.free_locals()
        return bool(self.problem.evaluator.value(known)) if is_fixed else None


def _is_total(expr: Expr) -> bool:
    """Whether it always has a value. Only then may the sides of `and` and `or` change places."""
    return all(part.op in _TOTAL or is_plain(part) or _is_named_slot(part) for part in expr.walk())


def _is_named_slot(expr: Expr) -> bool:
    """As in `full[left]`."""
    index = expr.args[0] if expr.op is Op.READ and expr.args else None
    return index is not None and index.op is Op.CONST and index.type.kind == "enum" and index.value >= 0
