"""The path condition and the effects so far, in the symbolic execution of an action."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from planner.language.domain import offsets_of
from planner.language.tree import NONE, Expr, Local, Op
from planner.pddl.lowering.constructors import is_none, membership
from planner.pddl.lowering.transitions import Effect


class KnownValues(NamedTuple):
    """What guards have said of one term: that it is among some constants, or else that it is not."""

    values: frozenset[int]
    among: bool

    def narrowed(self, asked: frozenset[int], outcome: bool) -> KnownValues:
        if self.among:
            return KnownValues(self.values & asked if outcome else self.values - asked, among=True)
        return KnownValues(asked - self.values if outcome else self.values | asked, among=outcome)

    def settle(self, asked: frozenset[int]) -> bool | None:
        if not self.among:
            return False if asked <= self.values else None
        return True if self.values <= asked else False if self.values.isdisjoint(asked) else None


class Path(NamedTuple):
    """Immutable: each step makes a new one, so that branches share what came before."""

    locals: Mapping[Local, Expr]
    guards: Mapping[Expr, bool]
    effects: tuple[Effect, ...] = ()
    options: Mapping[Expr, KnownValues] = {}
    parameters: tuple[Local, ...] = ()  # The locals whose values the planner chooses.

    def binding(self, local: Local, term: Expr) -> Path:
        return self._replace(locals={**self.locals, local: term})

    def choosing(self, local: Local) -> Path:
        return self.binding(local, local.use())._replace(parameters=(*self.parameters, local))

    def _guarded(self, test: Expr, outcome: bool) -> Path:
        options = self.options
        if choice := membership(test):
            subject, asked = choice
            options = {**options, subject: self._options(subject).narrowed(asked, outcome)}
        return self._replace(guards={**self.guards, test: outcome}, options=options)

    def cases(self, test: Expr) -> Iterator[tuple[Path, bool]]:
        """The paths on which a term is true and false; only one if that is already settled."""
        for outcome in (True, False):
            if path := self.assuming(test, outcome):
                yield path, outcome

    def first_true(self, tests: Iterable[tuple[int, Expr]]) -> Iterator[tuple[Path, int | None]]:
        """Splits by which of some numbered tests is the first to hold. None is for when none does."""
        path = self
        for number, test in tests:
            if held := path.assuming(test, True):
                yield held, number
            if not (failed := path.assuming(test, False)):
                return
            path = failed
        yield path, None

    def assuming(self, test: Expr, expected: bool) -> Path | None:
        known = self.knows(test)
        return self._guarded(test, expected) if known is None else self if known == expected else None

    def knows(self, test: Expr) -> bool | None:
        if test.op is Op.CONST:
            return bool(test.value)
        if test in self.guards:
            return self.guards[test]
        if choice := membership(test):
            return self._options(choice[0]).settle(choice[1])
        if test.op is Op.EQ and _apart(*test.args):  # Then they are equal only if both are off the map.
            return False if any(self.knows(is_none(arg)) is False for arg in test.args) else None
        return None

    def _options(self, subject: Expr) -> KnownValues:
        if subject in self.options:
            return self.options[subject]
        type = subject.type
        if type.values:
            return KnownValues(frozenset(range(NONE if type.optional else 0, len(type.values))), among=True)
        return KnownValues(frozenset([NONE] if type.nullable and not type.optional else []), among=False)


def _apart(one: Expr, other: Expr) -> bool:
    """Whether two cells lie at different offsets from a third, or one is some steps, all one way, from the other."""
    (base, offset), (other_base, other_offset) = _displaced(one), _displaced(other)
    if base == other_base and offset != other_offset:
        return True
    for near, far in ((one, other), (other, one)):
        direction = far.args[1] if far.op is Op.STEP else None
        while far.op is Op.STEP and far.args[1] == direction:
            far = far.args[0]
            if far == near:
                return True
    return False


def _displaced(cell: Expr) -> tuple[Expr, tuple[int, int]]:
    """A cell as another, and the rows and columns that constant steps add to it."""
    down = across = 0
    while cell.op is Op.STEP and cell.args[1].op is Op.CONST and cell.args[1].value != NONE:
        cell, direction = cell.args
        rows, columns = offsets_of(direction.type)[direction.value]
        down, across = down + rows, across + columns
    return cell, (down, across)
