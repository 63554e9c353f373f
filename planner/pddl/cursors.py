"""How a loop of free actions goes through a quantifier's range."""

from collections.abc import Callable
from typing import NamedTuple

from planner.language.domain import Domain
from planner.language.tree import (
    BOOL,
    CELL,
    INT,
    NONE,
    TRUE,
    Expr,
    Function,
    Local,
    Op,
    Type,
    Variable,
    const,
    negated,
)
from planner.lowering.path import equal, is_none, less

_ZERO, _ONE = const(0, INT), const(1, INT)


class Cursor(NamedTuple):
    variable: Variable
    starts: tuple[tuple[Variable, Expr], ...]
    more: Expr  # Whether the variable stands at an item.
    item: Expr
    next: Expr
    length: Variable | None = None  # If the variable counts from 0, the number of items.


def cursor_over(
    domain: Domain, items: Expr, item: Local, where: Expr, declare: Callable[[str, Type], Variable]
) -> Cursor:
    if items.op is Op.RAY or (items.op is Op.EVERY and items.type.nullable):
        variable = declare(f"item-{item.name}", items.type)
        if items.op is Op.RAY:
            first, following = (
                Expr(Op.STEP, variable.type, (c, items.args[1])) for c in (items.args[0], variable.read())
            )
        else:
            after = _successor(domain, items, item, where)
            first, following = (
                Expr(Op.CALL, variable.type, (x,), after)
                for x in (const(NONE, variable.type), variable.read())
            )
        return Cursor(
            variable, ((variable, first),), negated(is_none(variable.read())), variable.read(), following
        )
    variable, length = declare(f"position-{item.name}", INT), declare(f"length-{item.name}", INT)
    position = variable.read()
    if items.op is Op.BETWEEN:
        low, high = items.args
        size, value = _plus(Expr(Op.SUB, INT, (high, low)), _ONE), _plus(low, position)
    elif items.op is Op.ITEMS:
        size, value = Expr(Op.LENGTH, INT, ref=items.ref), Expr(Op.ITEM, items.type, (position,), items.ref)
    else:
        size, value = const(2, INT), equal(position, _ONE)
    starts = ((variable, _ZERO), (length, size))
    return Cursor(variable, starts, less(position, length.read()), value, _plus(position, _ONE), length)


def _successor(domain: Domain, items: Expr, item: Local, where: Expr) -> Function:
    """The item after another, or the first after `none`. It skips those that the map alone rules out.

    Values are integers, and `none` is -1, so the search starts from the one before and the table takes linear time.
    """
    before = Local("before", items.type.or_none())
    while where.op is Op.AND and where.dynamic:
        where = where.args[0]
    if where.dynamic or set(where.free_locals()) - {item}:
        where = TRUE
    count = Expr(Op.SUM, INT, (items, TRUE, _ONE), Local("item", items.type))
    if items.type.kind == "cell":
        cell = Expr(
            Op.CELL, CELL.or_none(), tuple(Expr(axis, INT, (item.use(),)) for axis in (Op.ROW, Op.COLUMN))
        )
        where = Expr(Op.AND, BOOL, (negated(is_none(cell)), where))
        count = Expr(
            Op.MUL, INT, tuple(Expr(Op.GIVEN, INT, ref=domain.givens[size]) for size in ("rows", "columns"))
        )
    rest = Expr(Op.BETWEEN, INT, (_plus(before.use(), _ONE), Expr(Op.SUB, INT, (count, _ONE))))
    return Function(
        f"{items.type.name}_after", (before,), Expr(Op.FIRST, before.type, (rest, where, TRUE), item)
    )


def _plus(left: Expr, right: Expr) -> Expr:
    return Expr(Op.ADD, INT, (left, right))
