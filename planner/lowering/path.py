"""What is known part of the way through an action."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from planner.language.tree import BOOL, FALSE, NONE, TRUE, Expr, Local, Op, const
from planner.lowering.transitions import Effect, Guard


class Path(NamedTuple):
    """Immutable: each step makes a new one, so that branches share what came before."""

    cost: Expr
    locals: Mapping[Local, Expr]
    guards: Mapping[Expr, bool]
    effects: tuple[Effect, ...] = ()

    def binding(self, local: Local, term: Expr) -> Path:
        return self._replace(locals={**self.locals, local: term})

    def cases(self, test: Expr) -> Iterator[tuple[Path, bool]]:
        """The paths on which a term is true and false; only one if that is already settled."""
        known = self.knows(test)
        if known is not None:
            yield self, known
        else:
            for outcome in (True, False):
                yield self._replace(guards={**self.guards, test: outcome}), outcome

    def assuming(self, test: Expr, expected: bool) -> Path | None:
        return next((path for path, outcome in self.cases(test) if outcome == expected), None)

    def knows(self, test: Expr) -> bool | None:
        if test.op is Op.CONST:
            return bool(test.ref)
        if test in self.guards:
            return self.guards[test]
        if choice := _choice(test):
            return self._knows_choice(*choice)
        if (
            test.op is Op.EQ
            and _apart(*test.args)
            and any(self.knows(is_none(arg)) is False for arg in test.args)
        ):
            return False
        return None

    def _knows_choice(self, subject: Expr, asked: frozenset[int]) -> bool | None:
        """Whether a term is one of some constants, from what earlier guards said about it."""
        type = subject.type
        possible = {*range(len(type.values)), *[NONE] * type.optional} if type.values else None
        excluded = {NONE} if type.nullable and not type.optional else set()
        for test, outcome in self.guards.items():
            if (choice := _choice(test)) and choice[0] == subject:
                if outcome:
                    possible = set(choice[1] if possible is None else possible & choice[1])
                else:
                    excluded |= choice[1]
        if possible is not None and possible - excluded <= asked:
            return True
        return None if (asked if possible is None else asked & possible) - excluded else False

    def guard_list(self) -> tuple[Guard, ...]:
        return tuple(Guard(*guard) for guard in self.guards.items())


def equal(left: Expr, right: Expr) -> Expr:
    """An equality, folded if it can be, and with any constant on the right."""
    if left == right or left.op is right.op is Op.CONST:
        return TRUE if left == right or left.ref == right.ref else FALSE
    return Expr(Op.EQ, BOOL, (right, left) if left.op is Op.CONST else (left, right))


def less(left: Expr, right: Expr) -> Expr:
    if left.op is right.op is Op.CONST:
        return const(left.ref < right.ref, BOOL)
    return Expr(Op.LT, BOOL, (left, right))


def is_none(term: Expr) -> Expr:
    return equal(term, const(NONE, term.type.or_none()))


def _choice(test: Expr) -> tuple[Expr, frozenset[int]] | None:
    if test.op is Op.IN:
        return test.args[0], frozenset(test.ref)
    if test.op is Op.EQ and test.args[1].op is Op.CONST:
        return test.args[0], frozenset([test.args[1].ref])
    return None


def _apart(one: Expr, other: Expr) -> bool:
    """Whether one cell is some steps, all the same way, from the other."""
    for near, far in ((one, other), (other, one)):
        direction = far.args[1] if far.op is Op.STEP else None
        while far.op is Op.STEP and far.args[1] == direction:
            far = far.args[0]
            if far == near:
                return True
    return False
