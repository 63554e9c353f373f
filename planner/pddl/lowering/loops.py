"""How a loop steps through each kind of range."""

from typing import NamedTuple

from planner.language.constructors import ONE, ZERO, none_of, stepped, whole
from planner.language.tree import CELL, INT, TRUE, Expr, Function, Local, Op, joined, negated
from planner.pddl.lowering.constructors import call, count_of, equal, is_none, less
from planner.pddl.lowering.flow import Bind, Branch, FlowGraph, LoopCounter, Next, Stage


class Cursor(NamedTuple):
    """`start` and `advance` lead to the loop's head if there is an item, and otherwise out of the loop."""

    local: Local
    start: Next
    advance: Next
    item: Expr | None = None  # Unless the cursor is the item itself.


def cursor_over(
    graph: FlowGraph, item: Local, items: Expr, where: Expr, head: Stage, done: Next, undefined: Next
) -> Cursor:
    def step_to(following: Expr) -> Next:
        return Branch(is_none(following), done, Bind(item, following, head), undefined)

    def count(counter: Local, low: Expr, high: Expr) -> tuple[Next, Next]:
        limit = Local("last", INT) if graph.may_change(high) else None
        now, last = counter.use(), limit.use() if limit else high
        graph.induction[counter] = LoopCounter(last)
        start: Next = Branch(less(last, low), done, Bind(counter, low, head), undefined)
        # The tests that cannot fail keep a grounder from pairing each count with every other range.
        leave = Branch(less(last, now), None, done)
        advance: Next = Branch(less(now, last), Bind(counter, whole(Op.ADD, now, ONE), head), leave)
        if low.free_locals() and not graph.may_change(low):
            advance = Branch(less(now, low), None, advance)
        return Bind(limit, high, start, undefined) if limit else start, advance

    if items.op is Op.RAY:
        origin, heading = items.args
        kept = Local("heading", heading.type) if graph.may_change(heading) else None
        first, following = (stepped(cell, kept.use() if kept else heading) for cell in (origin, item.use()))
        start = Bind(kept, heading, step_to(first), undefined) if kept else step_to(first)
        return Cursor(item, start, step_to(following))
    if items.op is Op.BETWEEN:
        return Cursor(item, *count(item, *items.args))
    if items.op is Op.EVERY and items.type.nullable:
        after = _successor(graph, item, where)
        return Cursor(item, step_to(call(after, none_of(items.type))), step_to(call(after, item.use())))
    position = Local("position", INT)
    if items.op is Op.ITEMS:
        high = whole(Op.SUB, Expr(Op.LENGTH, INT, ref=items.ref), ONE)
        value = Expr(Op.ITEM, items.type, (position.use(),), items.ref)
        return Cursor(position, *count(position, ZERO, high), value)
    return Cursor(position, *count(position, ZERO, ONE), equal(position.use(), ONE))


def _successor(graph: FlowGraph, item: Local, where: Expr) -> Function:
    """The item after another, or the first after `none`. It skips those that the map alone rules out.

    Values are integers, and `none` is -1, so the search starts from the one before and the table takes linear time.
    """
    before = Local("before", item.type.or_none())
    while where.op is Op.AND and (where.dynamic or set(where.free_locals()) - {item}):
        where = where.args[0]
    if where.dynamic or set(where.free_locals()) - {item}:
        where = TRUE
    count = count_of(graph.domain, item.type)
    if item.type.kind == "cell":
        position = whole(Op.ROW, item.use()), whole(Op.COLUMN, item.use())
        where = joined(Op.AND, [negated(is_none(Expr(Op.CELL, CELL.or_none(), position))), where])
    rest = whole(Op.BETWEEN, whole(Op.ADD, before.use(), ONE), whole(Op.SUB, count, ONE))
    first = Expr(Op.FIRST, before.type, (rest, where, TRUE), item)
    return Function(f"{item.type.name}_after", (before,), first)
