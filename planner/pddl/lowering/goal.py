"""Sorts the parts of a goal into those that are facts in problem.pddl, and those that actions must test."""

from typing import NamedTuple

from planner.language.tree import BOOL, FALSE, TRUE, Expr, Local, Op, negated
from planner.pddl.lowering.quantified import needs_loop


class GoalPart(NamedTuple):
    """`condition` must be defined and true for every value of each local in `over`, outermost first.

    The ranges read only the map. The condition is a typed expression, not a term.
    """

    over: tuple[tuple[Local, Expr], ...]
    condition: Expr


class Goal(NamedTuple):
    literals: list[GoalPart]  # Each reads at most one variable for each item.
    conditions: list[Expr]  # For free actions to test, in this order.


def split_goal(goal: Expr) -> Goal:
    """The split depends on the rules alone, as domain.pddl must."""
    parts = goal_parts(goal)
    if all(map(_is_literal, parts)):
        return Goal(parts, [])
    # The first free action tests all that it cheaply can, so that it applies in few states.
    literals = [part for part in parts if part.over and _is_literal(part)]
    conditions = [_joined(part) for part in parts if part not in literals]
    return Goal(literals, sorted(conditions, key=lambda condition: any(map(needs_loop, condition.walk()))))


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
    return [part._replace(over=((goal.local, items), *part.over)) for part in parts]


def holds(condition: Expr) -> Expr:
    """The condition, with false where it is undefined."""
    if condition.op is Op.CONST:
        return condition
    return Expr(Op.IF, BOOL, (Expr(Op.DEFINED, BOOL, (condition,)), condition, FALSE), span=condition.span)


def _is_fixed(items: Expr) -> bool:
    """Whether a range is sure to exist, and to be the same in every state and for every outer item."""
    return items.op is not Op.RAY and all(arg.op in (Op.CONST, Op.GIVEN, Op.LENGTH) for arg in items.args)


def reads_of(condition: Expr) -> list[Expr]:
    return list(dict.fromkeys(part for part in condition.walk() if part.op is Op.READ))


def may_be_negative(literal: GoalPart) -> bool:
    """Whether on some map it may ask for a fact to be false."""
    condition = literal.condition
    while condition.op is Op.OR and not all(arg.dynamic for arg in condition.args) and condition.dynamic:
        condition = next(arg for arg in condition.args if arg.dynamic)
    reads = reads_of(condition)
    if not reads:
        return False
    return condition.op is not Op.READ if reads[0].type.kind == "bool" else not _allows_one_value(condition)


def _is_literal(part: GoalPart) -> bool:
    reads = reads_of(part.condition)
    if len(reads) != 1:
        return not reads
    read, items = reads[0], {item for item, _ in part.over}
    if not items.issuperset(read.free_locals()):
        return False
    if read.type.kind == "bool" or _allows_one_value(part.condition):
        return True
    # A few values to rule out for each item are negative literals.
    return bool(read.type.values and read.free_locals())


def _allows_one_value(condition: Expr) -> bool:
    """Whether, if it constrains its variable at all, it is `variable == something fixed`."""
    changing = [arg for arg in condition.args if arg.dynamic]
    if len(changing) != 1:
        return False
    if condition.op is Op.OR:
        return _allows_one_value(changing[0])
    return condition.op is Op.EQ and changing[0].op is Op.READ


def _joined(part: GoalPart) -> Expr:
    condition = part.condition
    for item, items in reversed(part.over):
        condition = Expr(Op.ALL, BOOL, (items, TRUE, condition), item, condition.span)
    return condition
