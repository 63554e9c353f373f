"""Runs a straight-line expression symbolically: each way through it gives a path and a term."""

from collections.abc import Iterator
from itertools import compress
from typing import TypeAlias

from planner.language import tree
from planner.language.tree import BOOL, TRUE, Expr, Function, Local, Op, Type, Variable
from planner.pddl.lowering.constructors import call, equal, is_none, less
from planner.pddl.lowering.folding import may_fail, simplified
from planner.pddl.lowering.path import Path
from planner.pddl.lowering.quantified import outside_parts

# The term is None on a path where the expression is undefined.
Outcomes: TypeAlias = Iterator[tuple[Path, Expr | None]]


class TermBuilder:
    """One for each domain, so that the same quantifier always becomes the same function."""

    def __init__(self) -> None:
        self._functions: dict[tuple[Expr, tuple[bool, ...]], Function] = {}

    def value(self, expr: Expr, path: Path) -> Outcomes:
        if expr.op is Op.LOCAL:
            yield path, path.locals[expr.local]
        elif expr.op in tree.BINDERS:
            yield from self._tabled(expr, path)
        else:
            for after, args in self.values(expr.args, path):
                yield from [(after, None)] if args is None else self._applied(expr, args, after)

    def values(self, exprs: tuple[Expr, ...], path: Path) -> Iterator[tuple[Path, tuple[Expr, ...] | None]]:
        ways: list[tuple[Path, tuple[Expr, ...]]] = [(path, ())]
        for expr in exprs:
            before, ways = ways, []
            for way, terms in before:
                for after, term in self.value(expr, way):
                    if term:
                        ways.append((after, (*terms, term)))
                    else:
                        yield after, None
        yield from ways

    def _applied(self, expr: Expr, args: tuple[Expr, ...], path: Path) -> Outcomes:
        if expr.op in (Op.READ, Op.LOOKUP) and expr.variable.index:
            for after, valid in in_range(args[0], expr.variable.index, path):
                if valid and expr.op is Op.READ:
                    yield from current_value(expr.variable, args[0], after)
                else:
                    yield after, expr.with_args(args) if valid else None
        elif expr.op is Op.READ:
            yield from current_value(expr.variable, None, path)
        elif expr.op in tree.NEEDS_VALUES:
            for after, valid in _all_false([is_none(arg) for arg in args], path):
                yield after, expr.with_args(args) if valid else None
        else:
            yield from _if_defined(simplified(expr.with_args(args), path), path)

    def _tabled(self, quantifier: Expr, path: Path) -> Outcomes:
        """A quantifier that reads the same variables for every item is a function of them and the map."""
        inputs = list(dict(outside_parts(quantifier)))
        ways: list[tuple[Path, tuple[Expr | None, ...]]] = [(path, ())]
        for part in inputs:
            ways = [(after, (*terms, term)) for way, terms in ways for after, term in self.value(part, way)]
        for after, terms in ways:
            function = self._function(quantifier, inputs, tuple(term is not None for term in terms))
            args = tuple(filter(None, terms))
            yield from _if_defined(Expr(Op.CALL, quantifier.type, args, function, quantifier.span), after)

    def _function(self, quantifier: Expr, inputs: list[Expr], defined: tuple[bool, ...]) -> Function:
        if (quantifier, defined) not in self._functions:
            named = {part: Local("input", part.type.or_none()) for part in compress(inputs, defined)}
            stand_ins = {p: named[p].use() if p in named else Expr(Op.UNDEFINED, p.type) for p in inputs}
            item = quantifier.bound_locals[0]
            name = item.name if quantifier.op is Op.FIXPOINT else f"{quantifier.op}_{item.type.name}"
            body = quantifier.rewrite(stand_ins.get)
            self._functions[quantifier, defined] = Function(name, tuple(named.values()), body)
        return self._functions[quantifier, defined]


def current_value(variable: Variable, at: Expr | None, path: Path) -> Iterator[tuple[Path, Expr]]:
    """What a variable holds after the path's effects. Where two indices may be equal, the cases split."""
    for after, position in effect_on(variable, at, path):
        yield after, variable.read(at) if position is None else after.effects[position].value


def effect_on(variable: Variable, at: Expr | None, path: Path) -> Iterator[tuple[Path, int | None]]:
    """The position of the path's effect on a variable and index, if it has one."""
    written = [(n, effect.at) for n, effect in enumerate(path.effects) if effect.variable is variable]
    return path.first_true((n, equal(index, at) if index and at else TRUE) for n, index in written)


def in_range(term: Expr, type: Type, path: Path) -> Iterator[tuple[Path, bool]]:
    """Splits a path by whether a term is a value of a type."""
    faults = [is_none(term)] if type.nullable and not type.optional else []
    if type.bounds and term.type.bounds != type.bounds:
        low, high = map(opaque, type.bounds)
        faults = [less(term, low), less(high, term)]
    return _all_false(faults, path)


def opaque(static: Expr) -> Expr:
    """A range's end as a term. It was worked out when the map was loaded, so it has a value."""
    if static.op in (Op.CONST, Op.GIVEN, Op.LENGTH):
        return static
    return call(Function("bound", (), static))


def _all_false(tests: list[Expr], path: Path) -> Iterator[tuple[Path, bool]]:
    return ((way, first is None) for way, first in path.first_true(enumerate(tests)))


def _if_defined(term: Expr, path: Path) -> Outcomes:
    if not may_fail(term):
        yield path, term
        return
    for after, defined in path.cases(Expr(Op.DEFINED, BOOL, (term,))):
        yield after, term if defined else None
