"""Takes a goal's expression apart: into conditions that must all hold, and comparisons into sums."""

from typing import NamedTuple

from planner.language.tree import BOOL, INT, TRUE, Expr, Local, Op, const, holds, negated


class GoalPart(NamedTuple):
    """An expression, for every value of each local in `over`, outermost first. The ranges read only the map."""

    over: tuple[tuple[Local, Expr], ...]
    expr: Expr


class Summand(NamedTuple):
    """`sign` times the sum of `part` over its items."""

    sign: int
    part: GoalPart
    counted: Expr | None  # If the sum is a `count`, the condition that it counts.


class Inequality(NamedTuple):
    """The terms add up to `least` or more."""

    terms: list[Summand]
    least: int


def goal_parts(goal: Expr) -> list[GoalPart]:
    """The goal holds exactly when each of these is defined and true."""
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
    # An outer filter may hold a copy of this quantifier, which would bind the same item again.
    item = Local(goal.local.name, goal.local.type, goal.local.span)

    def renamed(part: Expr) -> Expr | None:
        return item.use(part.span) if part.op is Op.LOCAL and part.ref is goal.local else None

    items, where, body = (arg.rewrite(renamed) for arg in goal.args)
    parts = goal_parts(body)
    if where != TRUE:
        passed_over = negated(holds(where))
        parts = [part._replace(expr=Expr(Op.OR, BOOL, (passed_over, part.expr))) for part in parts]
    return [part._replace(over=((item, items), *part.over)) for part in parts]


def inequalities(part: GoalPart) -> list[Inequality]:
    """What a comparison of whole numbers says. Empty if the part is anything else."""
    denied = part.expr.op is Op.NOT
    test = part.expr.args[0] if denied else part.expr
    if part.over or test.op not in (Op.EQ, Op.LT) or (denied and test.op is Op.EQ):
        return []
    if any(side.type.kind != "int" for side in test.args):
        return []
    left, right = test.args
    left_less_right = _terms(left, 1) + _terms(right, -1)
    right_less_left = [term._replace(sign=-term.sign) for term in left_less_right]
    if test.op is Op.EQ:
        return [Inequality(left_less_right, 0), Inequality(right_less_left, 0)]
    return [Inequality(left_less_right, 0) if denied else Inequality(right_less_left, 1)]


def _terms(expr: Expr, sign: int) -> list[Summand]:
    if expr.dynamic and expr.op in (Op.ADD, Op.SUB):
        return _terms(expr.args[0], sign) + _terms(expr.args[1], sign if expr.op is Op.ADD else -sign)
    if expr.dynamic and expr.op is Op.SUM and _is_fixed(expr.args[0]):
        items, where, body = expr.args
        value = Expr(Op.IF, INT, (holds(where), body, const(0, INT)))
        counted = holds(where) if body == const(1, INT) else None
        return [Summand(sign, GoalPart(((expr.local, items),), value), counted)]
    return [Summand(sign, GoalPart((), expr), None)]


def _is_fixed(items: Expr) -> bool:
    """Whether a range is sure to exist, and to be the same in every state and for every outer item."""
    return items.op is not Op.RAY and all(arg.op in (Op.CONST, Op.GIVEN, Op.LENGTH) for arg in items.args)
