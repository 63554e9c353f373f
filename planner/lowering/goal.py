"""Takes a goal apart into conditions that must all hold."""

from typing import NamedTuple

from planner.language.tree import BOOL, FALSE, TRUE, Expr, Local, Op, negated


class GoalPart(NamedTuple):
    """`condition` must be defined and true for every value of each local in `over`, outermost first.

    The ranges read only the map. The condition is a typed expression, not a term.
    """

    over: tuple[tuple[Local, Expr], ...]
    condition: Expr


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


def holds(condition: Expr) -> Expr:
    """The condition, with false where it is undefined."""
    if condition.op is Op.CONST:
        return condition
    return Expr(Op.IF, BOOL, (Expr(Op.DEFINED, BOOL, (condition,)), condition, FALSE), span=condition.span)


def _is_fixed(items: Expr) -> bool:
    """Whether a range is sure to exist, and to be the same in every state and for every outer item."""
    return items.op is not Op.RAY and all(arg.op in (Op.CONST, Op.GIVEN, Op.LENGTH) for arg in items.args)
