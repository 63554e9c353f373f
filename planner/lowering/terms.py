"""Runs an expression symbolically: each way through it gives a path and a term."""

from collections.abc import Iterator
from typing import TypeAlias

from planner.language.quantified import changing_read, fixed_items, outside_parts
from planner.language.tree import (
    BOOL,
    FALSE,
    INT,
    NEEDS_VALUES,
    NONE,
    QUANTIFIERS,
    TRUE,
    Expr,
    Function,
    Local,
    Op,
    Type,
    Variable,
    const,
)
from planner.lowering.folding import may_fail, simplified
from planner.lowering.path import Path, equal, is_none, less

# The term is None on a path where the expression is undefined.
Outcomes: TypeAlias = Iterator[tuple[Path, Expr | None]]
Verdicts: TypeAlias = Iterator[tuple[Path, bool | None]]

MAX_STEPS = 50_000  # Paths that end early take work too, and so do many actions.


class TooManyPaths(Exception):
    """Lowering would blow up. The text names the limit."""


class Terms:
    """One for each domain, so that the same quantifier always becomes the same function."""

    def __init__(self) -> None:
        self._functions: dict[tuple[Expr, tuple[bool, ...]], Function] = {}
        self._steps = 0

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise TooManyPaths(f"following those of all actions takes over {MAX_STEPS:,} steps")

    def value(self, expr: Expr, path: Path) -> Outcomes:
        self._spend(1 + (len(path.guards) + len(path.effects)) // 32)  # A long path is slower to extend.
        if expr.op in (Op.NOT, Op.AND, Op.OR):
            for after, verdict in self.test(expr, path):
                yield after, None if verdict is None else const(verdict, BOOL)
        elif expr.op is Op.IF:
            for after, verdict in self.test(expr.args[0], path):
                yield from [(after, None)] if verdict is None else self.value(expr.args[2 - verdict], after)
        elif expr.op is Op.LOCAL:
            yield path, path.locals.get(expr.ref, expr)
        elif expr.op is Op.DEFINED:
            for after, term in self.value(expr.args[0], path):
                yield after, const(term is not None, BOOL)
        elif expr.op in QUANTIFIERS:
            self._spend(expr.size // 4)
            items = fixed_items(expr.args[0])
            unrolls = items is not None and changing_read(expr)
            yield from self._unrolled(expr, items or range(0), path) if unrolls else self._tabled(expr, path)
        else:
            for after, args in self._values(expr.args, path):
                yield from [(after, None)] if args is None else self._applied(expr, args, after)

    def test(self, expr: Expr, path: Path) -> Verdicts:
        if expr.op is Op.NOT:
            for after, verdict in self.test(expr.args[0], path):
                yield after, None if verdict is None else not verdict
        elif expr.op in (Op.AND, Op.OR):
            for after, verdict in self.test(expr.args[0], path):
                yield from (
                    self.test(expr.args[1], after) if verdict == (expr.op is Op.AND) else [(after, verdict)]
                )
        else:
            for after, term in self.value(expr, path):
                yield from [(after, None)] if term is None else after.cases(term)

    def _values(self, exprs: tuple[Expr, ...], path: Path) -> Iterator[tuple[Path, tuple[Expr, ...] | None]]:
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
        if expr.op in (Op.READ, Op.LOOKUP) and args:
            for after, valid in in_range(args[0], expr.ref.index, path):
                if valid and expr.op is Op.READ:
                    yield from current_value(expr.ref, args[0], after)
                else:
                    yield after, expr.with_args(args) if valid else None
        elif expr.op is Op.READ:
            yield from current_value(expr.ref, None, path)
        elif expr.op in NEEDS_VALUES:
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
            call = Expr(
                Op.CALL, quantifier.type, tuple(term for term in terms if term), function, quantifier.span
            )
            yield from _if_defined(call, after)

    def _function(self, quantifier: Expr, inputs: list[Expr], defined: tuple[bool, ...]) -> Function:
        if (quantifier, defined) not in self._functions:
            named = {
                p: Local(p.ref.name, p.type.or_none())
                for p, valid in zip(inputs, defined, strict=True)
                if valid
            }
            stand_ins = {p: named[p].use() if p in named else Expr(Op.UNDEFINED, p.type) for p in inputs}
            name = f"{quantifier.op}_{quantifier.ref.type.name}"
            body = quantifier.rewrite(stand_ins.get)
            self._functions[quantifier, defined] = Function(name, tuple(named.values()), body)
        return self._functions[quantifier, defined]

    def _unrolled(self, quantifier: Expr, items: range, path: Path) -> Outcomes:
        """Goes through the items one at a time. `so_far` is None until an item has given a value."""
        op, type = quantifier.op, quantifier.type
        pending: list[tuple[Path, int, Expr | None]] = [(path, 0, None)]
        while pending:
            path, position, so_far = pending.pop()
            if position == len(items):
                yield path, so_far or _of_nothing(quantifier)
                continue
            item = const(items[position], quantifier.ref.type)
            for inner, passes in self.test(quantifier.args[1], path.binding(quantifier.ref, item)):
                if not passes:
                    pending.append((inner, position + 1, so_far))
                elif op in (Op.ALL, Op.ANY):
                    for after, holds in self.test(quantifier.args[2], inner):
                        if bool(holds) == (op is Op.ALL):
                            pending.append((after, position + 1, None))
                        else:
                            yield after, FALSE if op is Op.ALL else TRUE
                elif op is Op.FIRST or (op is Op.THE and so_far):
                    yield inner, None if so_far else item
                elif op is Op.THE:
                    pending.append((inner, position + 1, item))
                else:
                    combine = {Op.SUM: Op.ADD, Op.LEAST: Op.MIN, Op.GREATEST: Op.MAX}[op]
                    for after, term in self.value(quantifier.args[2], inner):
                        if term is None:
                            yield after, None
                        else:
                            total = simplified(Expr(combine, type, (so_far, term)), after) if so_far else term
                            pending.append((after, position + 1, total))


def _of_nothing(quantifier: Expr) -> Expr | None:
    if quantifier.op in (Op.FIRST, Op.THE):
        return const(NONE, quantifier.type) if quantifier.type.nullable else None
    return const(quantifier.op is Op.ALL, quantifier.type)


def current_value(variable: Variable, at: Expr | None, path: Path) -> Iterator[tuple[Path, Expr]]:
    """What a variable holds after the path's effects. Where two indices may be equal, the cases split."""
    for after, position in effect_on(variable, at, path):
        yield after, variable.read(at) if position is None else after.effects[position].value


def effect_on(variable: Variable, at: Expr | None, path: Path) -> Iterator[tuple[Path, int | None]]:
    """The position of the path's effect on a variable and index, if it has one."""
    for position, effect in enumerate(path.effects):
        if effect.variable is variable:
            same = equal(effect.at, at) if effect.at and at else TRUE
            if aliased := path.assuming(same, True):
                yield aliased, position
            distinct = path.assuming(same, False)
            if distinct is None:
                return
            path = distinct
    yield path, None


def in_range(term: Expr, type: Type, path: Path) -> Iterator[tuple[Path, bool]]:
    """Splits a path by whether a term is a value of a type."""
    faults = [is_none(term)] if type.nullable and not type.optional else []
    if type.bounds and term.type.bounds != type.bounds:
        low, high = map(_opaque, type.bounds)
        faults = [less(term, low), less(high, term)]
    return _all_false(faults, path)


def _opaque(static: Expr) -> Expr:
    """A range's end as a term. It was worked out when the map was loaded, so it has a value."""
    if static.op in (Op.CONST, Op.GIVEN, Op.LENGTH):
        return static
    return Expr(Op.CALL, INT, (), Function("bound", (), static))


def _all_false(tests: list[Expr], path: Path) -> Iterator[tuple[Path, bool]]:
    for test in tests:
        if failed := path.assuming(test, True):
            yield failed, False
        passed = path.assuming(test, False)
        if passed is None:
            return
        path = passed
    yield path, True


def _if_defined(term: Expr, path: Path) -> Outcomes:
    if not may_fail(term):
        yield path, term
        return
    for after, defined in path.cases(Expr(Op.DEFINED, BOOL, (term,))):
        yield after, term if defined else None
