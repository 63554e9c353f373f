"""Sorts the parts of a goal into those that are facts in problem.pddl, and those that actions must test."""

from typing import NamedTuple

from planner.analysis.effects import reads_of
from planner.analysis.goal import GoalPart, goal_parts
from planner.language.constructors import for_all
from planner.language.tree import Expr, Op
from planner.pddl.lowering.quantified import needs_loop


class GoalSplit(NamedTuple):
    literals: list[GoalPart]  # Each reads at most one variable for each item.
    conditions: list[Expr]  # For free actions to test, in this order.


def split_goal(goal: Expr) -> GoalSplit:
    """The split depends on the rules alone, as domain.pddl must."""
    parts = goal_parts(goal)
    if all(map(_is_literal, parts)):
        return GoalSplit(parts, [])
    # The first free action tests all that it cheaply can, so that it applies in few states.
    literals = [part for part in parts if part.over and _is_literal(part)]
    conditions = [_joined(part) for part in parts if part not in literals]
    conditions.sort(key=lambda condition: any(map(needs_loop, condition.walk())))
    return GoalSplit(literals, conditions)


def may_be_negative(literal: GoalPart) -> bool:
    """Whether on some map it may ask for a fact to be false."""
    condition = literal.expr
    while condition.op is Op.OR and not all(arg.dynamic for arg in condition.args) and condition.dynamic:
        condition = next(arg for arg in condition.args if arg.dynamic)
    reads = reads_of(condition)
    if not reads:
        return False
    return condition.op is not Op.READ if reads[0].type.kind == "bool" else not _allows_one_value(condition)


def _is_literal(part: GoalPart) -> bool:
    reads = reads_of(part.expr)
    if len(reads) != 1:
        return not reads
    read, items = reads[0], {item for item, _ in part.over}
    if not items.issuperset(read.free_locals()):
        return False
    if read.type.kind == "bool" or _allows_one_value(part.expr):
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
    condition = part.expr
    for item, items in reversed(part.over):
        condition = for_all(item, items, condition, condition.span)
    return condition
