"""How a loop steps through each kind of range."""

from typing import NamedTuple

from planner.language.tree import (
    CELL,
    INT,
    NONE,
    TRUE,
    Expr,
    Function,
    Local,
    Op,
    const,
    joined,
    negated,
)
from planner.pddl.lowering.flow import Bind, Branch, Counter, Graph, Next, Stage
from planner.pddl.lowering.path import equal, is_none, less

_ZERO, _ONE = const(0, INT), const(1, INT)


class Cursor(NamedTuple):
    """`start` and `advance` lead to the loop's head if there is an item, and otherwise out of the loop."""

    local: Local
    start: Next
    advance: Next
    item: Expr | None = None  # Unless the cursor is the item itself.


def cursor_over(
    graph: Graph, item: Local, items: Expr, where: Expr, head: Stage, done: Next, undefined: Next
) -> Cursor:
    def step_to(following: Expr) -> Next:
        return Branch(is_none(following), done, Bind(item, following, head), undefined)

    def count(counter: Local, low: Expr, high: Expr) -> tuple[Next, Next]:
        limit = Local("last", INT) if graph.may_change(high) else None
        now, last = counter.use(), limit.use() if limit else high
        graph.induction[counter] = Counter(last)
        start: Next = Branch(less(last, low), done, Bind(counter, low, head), undefined)
        # The tests that cannot fail keep a grounder from pairing each count with every other range.
        advance: Next = Branch(
            less(now, last),
            Bind(counter, _plus(now, _ONE), head),
            Branch(less(last, now), None, done, None),
            None,
        )
        if low.free_locals() and not graph.may_change(low):
            advance = Branch(less(now, low), None, advance, None)
        return Bind(limit, high, start, undefined) if limit else start, advance

    if items.op is Op.RAY:
        origin, heading = items.args
        kept = Local("heading", heading.type) if graph.may_change(heading) else None
        first, following = (
            Expr(Op.STEP, CELL.or_none(), (cell, kept.use() if kept else heading))
            for cell in (origin, item.use())
        )
        start = Bind(kept, heading, step_to(first), undefined) if kept else step_to(first)
        return Cursor(item, start, step_to(following))
    if items.op is Op.BETWEEN:
        return Cursor(item, *count(item, *items.args))
    if items.op is Op.EVERY and items.type.nullable:
        after, type = _successor(graph, item, where), items.type.or_none()
        first, following = (Expr(Op.CALL, type, (x,), after) for x in (const(NONE, type), item.use()))
        return Cursor(item, step_to(first), step_to(following))
    position = Local("position", INT)
    if items.op is Op.ITEMS:
        high = Expr(Op.SUB, INT, (Expr(Op.LENGTH, INT, ref=items.ref), _ONE))
        value = Expr(Op.ITEM, items.type, (position.use(),), items.ref)
        return Cursor(position, *count(position, _ZERO, high), value)
    return Cursor(position, *count(position, _ZERO, _ONE), equal(position.use(), _ONE))


def _successor(graph: Graph, item: Local, where: Expr) -> Function:
    """The item after another, or the first after `none`. It skips those that the map alone rules out.

    Values are integers, and `none` is -1, so the search starts from the one before and the table takes linear time.
    """
    before = Local("before", item.type.or_none())
    while where.op is Op.AND and (where.dynamic or set(where.free_locals()) - {item}):
        where = where.args[0]
    if where.dynamic or set(where.free_locals()) - {item}:
        where = TRUE
    count = Expr(Op.SUM, INT, (Expr(Op.EVERY, item.type), TRUE, _ONE), Local("item", item.type))
    if item.type.kind == "cell":
        position = tuple(Expr(axis, INT, (item.use(),)) for axis in (Op.ROW, Op.COLUMN))
        where = joined(Op.AND, [negated(is_none(Expr(Op.CELL, CELL.or_none(), position))), where])
        sides = tuple(Expr(Op.GIVEN, INT, ref=graph.domain.givens[side]) for side in ("rows", "columns"))
        count = Expr(Op.MUL, INT, sides)
    rest = Expr(Op.BETWEEN, INT, (_plus(before.use(), _ONE), Expr(Op.SUB, INT, (count, _ONE))))
    first = Expr(Op.FIRST, before.type, (rest, where, TRUE), item)
    return Function(f"{item.type.name}_after", (before,), first)


def _plus(left: Expr, right: Expr) -> Expr:
    return Expr(Op.ADD, INT, (left, right))
