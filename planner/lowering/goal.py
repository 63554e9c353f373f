"""Takes a goal apart into conditions that must all hold."""

from math import inf
from typing import NamedTuple

from planner.language.tree import BOOL, FALSE, INT, TRUE, Expr, Local, Op, const, negated


class GoalPart(NamedTuple):
    """`condition` must be defined and true for every value of each local in `over`, outermost first.

    The ranges read only the map. The condition is a typed expression, not a term.
    """

    over: tuple[tuple[Local, Expr], ...]
    condition: Expr


class Tally(NamedTuple):
    """A part that says for how many items `counted` must hold: from `bound + low` to `bound + high`."""

    counted: GoalPart
    bound: Expr  # Reads only the map.
    low: float  # A whole number, or infinite.
    high: float


def goal_parts(goal: Expr) -> list[GoalPart]:
    if goal.op is Op.AND:
        return [part for side in goal.args for part in goal_parts(side)]
    inner = goal.args[0] if goal.op is Op.NOT else None
    if inner and inner.op is Op.NOT:
        return goal_parts(inner.args[0])
    if inner and inner.op is Op.OR:
        return [part for side in inner.args for part in goal_parts(negated(side))]
    if inner and inner.op is Op.ANY:
        items, where, body = inner.args
        return goal_parts(Expr(Op.ALL, BOOL, (items, where, negated(holds(body))), inner.ref, goal.span))
    if goal.op is not Op.ALL or not _is_fixed(goal.args[0]):
        return [GoalPart((), goal)]
    items, where, body = goal.args
    parts = goal_parts(body)
    if where != TRUE:
        passed_over = negated(holds(where))
        parts = [part._replace(condition=Expr(Op.OR, BOOL, (passed_over, part.condition))) for part in parts]
    return [part._replace(over=((goal.ref, items), *part.over)) for part in parts]


def tally_of(part: GoalPart) -> Tally | None:
    """The part as a tally, if it compares a `count` with something fixed."""
    denied = part.condition.op is Op.NOT
    test = part.condition.args[0] if denied else part.condition
    if part.over or test.op not in (Op.EQ, Op.LT) or (denied and test.op is Op.EQ):
        return None
    count_first = test.args[0].dynamic
    count, bound = test.args if count_first else test.args[::-1]
    if bound.dynamic or count.op is not Op.SUM:
        return None
    items, where, body = count.args
    if body != const(1, INT) or not _is_fixed(items):
        return None
    gap = 0 if denied else 1
    low, high = (0, 0) if test.op is Op.EQ else (-inf, -gap) if count_first != denied else (gap, inf)
    return Tally(GoalPart(((count.ref, items),), holds(where)), bound, low, high)


def holds(condition: Expr) -> Expr:
    """The condition, with false where it is undefined."""
    if condition.op is Op.CONST:
        return condition
    return Expr(Op.IF, BOOL, (Expr(Op.DEFINED, BOOL, (condition,)), condition, FALSE), span=condition.span)


def _is_fixed(items: Expr) -> bool:
    """Whether a range is sure to exist, and to be the same in every state and for every outer item."""
    return items.op is not Op.RAY and all(arg.op in (Op.CONST, Op.GIVEN, Op.LENGTH) for arg in items.args)
