"""Takes a goal's expression apart: into conditions that must all hold, and comparisons into sums."""

from typing import NamedTuple

from planner.language.tree import BOOL, FALSE, INT, TRUE, Expr, Local, Op, const, negated


class Part(NamedTuple):
    """An expression, for every value of each local in `over`, outermost first. The ranges read only the map."""

    over: tuple[tuple[Local, Expr], ...]
    expr: Expr


class Term(NamedTuple):
    """Adds `sign` times the value of `part`. If that counts the items for which a condition holds, it is given."""

    sign: int
    part: Part
    counted: Expr | None


class Inequality(NamedTuple):
    """The terms add up to `least` or more."""

    terms: list[Term]
    least: int


def conjuncts(goal: Expr) -> list[Part]:
    """Each must be defined and true."""
    if goal.op is Op.AND:
        return [part for side in goal.args for part in conjuncts(side)]
    inner = goal.args[0] if goal.op is Op.NOT else None
    if inner and inner.op is Op.NOT:
        return conjuncts(inner.args[0])
    if inner and inner.op is Op.OR:
        return [part for side in inner.args for part in conjuncts(negated(side))]
    if inner and inner.op is Op.ANY:
        items, where, body = inner.args
        return conjuncts(Expr(Op.ALL, BOOL, (items, where, negated(_or_false(body))), inner.ref, goal.span))
    if goal.op is not Op.ALL or not _is_fixed(goal.args[0]):
        return [Part((), goal)]
    items, where, body = goal.args
    parts = conjuncts(body)
    if where != TRUE:
        passed_over = negated(_or_false(where))
        parts = [part._replace(expr=Expr(Op.OR, BOOL, (passed_over, part.expr))) for part in parts]
    return [part._replace(over=((goal.local, items), *part.over)) for part in parts]


def inequalities(part: Part) -> list[Inequality]:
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


def _terms(expr: Expr, sign: int) -> list[Term]:
    if expr.dynamic and expr.op in (Op.ADD, Op.SUB):
        return _terms(expr.args[0], sign) + _terms(expr.args[1], sign if expr.op is Op.ADD else -sign)
    if expr.dynamic and expr.op is Op.SUM and _is_fixed(expr.args[0]):
        items, where, body = expr.args
        value = Expr(Op.IF, INT, (_or_false(where), body, const(0, INT)))
        return [
            Term(
                sign, Part(((expr.local, items),), value), _or_false(where) if body == const(1, INT) else None
            )
        ]
    return [Term(sign, Part((), expr), None)]


def _or_false(condition: Expr) -> Expr:
    """The condition, with false where it is undefined."""
    if condition.op is Op.CONST:
        return condition
    return Expr(Op.IF, BOOL, (Expr(Op.DEFINED, BOOL, (condition,)), condition, FALSE), span=condition.span)


def _is_fixed(items: Expr) -> bool:
    """Whether a range is sure to exist, and to be the same in every state and for every outer item."""
    return items.op is not Op.RAY and all(arg.op in (Op.CONST, Op.GIVEN, Op.LENGTH) for arg in items.args)
