"""Finds what an item needs for a round of a `for` to do anything, so that an `if` serves as well as a `where`."""

from contextlib import suppress

from planner.language.diagnostics import InputError
from planner.language.tree import (
    FALSE,
    NEEDS_VALUES,
    TRUE,
    Block,
    Expr,
    For,
    If,
    Let,
    Op,
    Require,
    holds,
    joined,
    negated,
)
from planner.language.typing_rules import substituted
from planner.machine.functions import conjunction, conjuncts

_TOTAL = frozenset(
    {Op.CONST, Op.GIVEN, Op.LOCAL, Op.NOT, Op.AND, Op.OR, Op.IF, Op.EQ, Op.LT, Op.IN}
    | {Op.ADD, Op.SUB, Op.STEP, Op.TURN, Op.CELL}
)


def needs_of(loop: For) -> list[Expr]:
    """Tests of the state at the start of a round. Unless all are true, it neither changes nor refuses anything."""
    with suppress(InputError):  # Written out, they may be too large.
        if loop.items.op is Op.EVERY and loop.local.type.kind in ("cell", "thing"):
            return conjuncts(_may_act(loop.body, loop.local.use()))
    return []


def _may_act(block: Block, item: Expr) -> Expr:
    ways = []
    for position, statement in enumerate(block):
        match statement:
            case If(condition, then, otherwise):
                inner = _may_act(then, item) if _is_total(condition, item) else TRUE
                ways += [conjunction([*conjuncts(_unless_false(condition, item)), *conjuncts(inner)])]
                ways += [_may_act(otherwise, item)] if otherwise else []
            case Require(condition):
                ways.append(negated(holds(condition)))
            case Let(local, value) if _is_total(value, item):
                ways.append(substituted(_may_act(block[position + 1 :], item), {local: value}))
                break
            case _:
                return TRUE
    return TRUE if TRUE in ways else joined(Op.OR, [*map(holds, ways[:-1]), *ways[-1:]] or [FALSE])


def _unless_false(condition: Expr, item: Expr) -> Expr:
    """True also where the condition is undefined, since that refuses the move."""
    if _is_total(condition, item):
        return condition
    if condition.op is Op.AND and _is_total(condition.args[0], item):
        return condition.with_args((condition.args[0], _unless_false(condition.args[1], item)))
    return negated(holds(negated(condition)))


def _is_total(expr: Expr, item: Expr) -> bool:
    """Whether it always has a value. The item is never `none`."""
    op, args = expr.op, expr.args
    if op in (Op.READ, Op.LOOKUP) or op in NEEDS_VALUES:
        return all(arg == item for arg in args)
    if op in (Op.ALL, Op.ANY) or (op is Op.FIRST and expr.type.nullable):
        return args[0].op is Op.EVERY
    needed = args[1:] if op is Op.FIXPOINT else args
    return (op in _TOTAL or op is Op.FIXPOINT) and all(_is_total(arg, item) for arg in needed)
