"""What lowering produces. It depends on the rules alone, never on a map.

A *term* is an `Expr` over the state before a transition. It has no `and`, `or`, `if` or quantifier: those have
become separate transitions, or the bodies of `CALL`s. Its only locals are the transition's parameters. Every
term has a value once the guards before it hold, except the one inside a `DEFINED`.
"""

from typing import NamedTuple

from planner.language.domain import Action
from planner.language.tree import Expr, Local, Variable, negated

READY, DONE = 0, 1  # The stages between moves, and after the goal has been tested. Others lie within a move.


class Guard(NamedTuple):
    """A true-or-false term, never a `NOT`, and the value that it must have."""

    test: Expr
    expected: bool

    @property
    def condition(self) -> Expr:
        return self.test if self.expected else negated(self.test)


class Effect(NamedTuple):
    variable: Variable
    at: Expr | None
    value: Expr


class Transition(NamedTuple):
    """One path through an action's body, from one stage to the next.

    Guards are in the order in which they are met. They keep each effect's value in range, the cost at zero
    or more, and no two effects on the same variable and index. The transitions of one move exclude each other.
    """

    action: Action
    parameters: tuple[Local, ...]  # From `READY`, the action's come first. Others are witnesses of an `any`.
    guards: tuple[Guard, ...]
    effects: tuple[Effect, ...]
    cost: Expr  # In the domain's `cost_unit`.
    source: int = READY
    target: int = READY
    is_instalment: bool = False  # The cost is part of a sum, so no guard may keep it at zero or more.

    def guarded(self, test: Expr, expected: bool) -> "Transition":
        return self._replace(guards=(*self.guards, Guard(test, expected)))

    def written_terms(self) -> list[Expr]:
        return [term for effect in self.effects for term in (effect.at, effect.value) if term]

    def terms(self) -> list[Expr]:
        return [*(guard.test for guard in self.guards), *self.written_terms(), self.cost]
