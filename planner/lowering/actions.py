"""Runs an action symbolically: each path that reaches its end is one transition."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from planner.language.diagnostics import InputError
from planner.language.domain import Action, Domain
from planner.language.tree import (
    INT,
    NUMBER,
    Assign,
    Block,
    Cost,
    Expr,
    If,
    Let,
    Op,
    Require,
    Statement,
    const,
)
from planner.lowering.folding import simplified
from planner.lowering.path import Path, less
from planner.lowering.terms import Terms, TooManyPaths, effect_on, in_range
from planner.lowering.transitions import Effect, Transition

MAX_PATHS = 1000  # Through one action.
MAX_TRANSITIONS = 4000


@lru_cache(maxsize=32)
def lower(domain: Domain) -> tuple[Transition, ...]:
    """The transitions of every move that a plan may use, in the order of the rules."""
    terms = Terms()
    transitions: list[Transition] = []
    for action in domain.actions:
        if not action.games_only:
            transitions += lower_action(domain, action, terms)
        if len(transitions) > MAX_TRANSITIONS:
            raise _too_many_paths(action, f"the limit is {MAX_TRANSITIONS:,} for all actions together")
    return tuple(transitions)


def lower_action(domain: Domain, action: Action, terms: Terms) -> list[Transition]:
    unit = const(domain.cost_unit, INT if domain.cost_unit == 1 else NUMBER)
    try:
        paths = _Runner(terms).block(action.body, [Path(unit, {}, {})])
    except TooManyPaths as error:
        raise _too_many_paths(action, str(error)) from None
    except InputError as error:  # A term has outgrown the limits on an expression.
        label = "with each `let` and assignment written into what follows it"
        raise InputError(error.diagnostic.title, action.span, label, error.diagnostic.hint) from None
    transitions = []
    for path in paths:
        bounds = path.cost.type.bounds
        never_negative = bounds and bounds[0].op is Op.CONST and bounds[0].ref >= 0
        paid = path if never_negative else path.assuming(less(path.cost, const(0, unit.type)), False)
        if paid:
            effects = tuple(e for e in paid.effects if e.value != e.variable.read(e.at))
            transitions.append(Transition(action, paid.guard_list(), effects, paid.cost))
    return transitions


def _too_many_paths(action: Action, limit: str) -> InputError:
    hint = "each `if` and `or` multiplies them; move tests that read only the map into a `def`"
    return InputError(f"`{action.name}` has too many paths", action.span, limit, hint)


class _Runner:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms

    def block(self, block: Block, paths: list[Path]) -> list[Path]:
        for statement in block:
            before, paths = paths, []
            for path in before:
                for after in self._statement(statement, path):
                    paths.append(after)
                    if len(paths) > MAX_PATHS:
                        raise TooManyPaths(f"the limit is {MAX_PATHS:,}")
        return paths

    def _statement(self, statement: Statement, path: Path) -> Iterator[Path]:
        """The paths that go on after a statement. None does after a `lose`."""
        match statement:
            case Let(local, value):
                yield from (after.binding(local, term) for after, term in self._defined(value, path))
            case Require(condition):
                yield from (after for after, verdict in self.terms.test(condition, path) if verdict)
            case If(condition, then, otherwise):
                for after, verdict in self.terms.test(condition, path):
                    if verdict is not None:
                        yield from self.block(then if verdict else otherwise, [after])
            case Cost(value, adds):
                for after, term in self._defined(value, path):
                    total = Expr(Op.ADD, term.type._replace(bounds=None), (after.cost, term))
                    yield after._replace(cost=simplified(total, after) if adds else term)
            case Assign():
                yield from self._assign(statement, path)

    def _defined(self, expr: Expr, path: Path) -> Iterator[tuple[Path, Expr]]:
        return ((after, term) for after, term in self.terms.value(expr, path) if term)

    def _assign(self, assign: Assign, path: Path) -> Iterator[Path]:
        variable = assign.variable
        targets: Iterable[tuple[Path, Expr | None]] = [(path, None)]
        if assign.at and variable.index:
            indices = self._defined(assign.at, path)
            targets = (
                (p, at) for after, at in indices for p, valid in in_range(at, variable.index, after) if valid
            )
        for located, at in targets:
            for computed, value in self._stored(assign.value, located):
                for checked in (p for p, valid in in_range(value, variable.type, computed) if valid):
                    for after, position in effect_on(variable, at, checked):
                        effects = [effect for n, effect in enumerate(after.effects) if n != position]
                        yield after._replace(effects=(*effects, Effect(variable, at, value)))

    def _stored(self, expr: Expr, path: Path) -> Iterator[tuple[Path, Expr]]:
        """A truth value is stored as a constant, since STRIPS can only add or delete a fact."""
        if expr.type.kind != "bool":
            return self._defined(expr, path)
        verdicts = self.terms.test(expr, path)
        return ((after, const(verdict, expr.type)) for after, verdict in verdicts if verdict is not None)
