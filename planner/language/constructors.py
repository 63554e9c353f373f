"""Builds the expressions that the checker and the export add to those of the rules."""

from planner.language.diagnostics import Span
from planner.language.tree import BOOL, CELL, INT, NONE, TRUE, Expr, Local, Op, Type, const, equals

ZERO, ONE = const(0, INT), const(1, INT)


def none_of(type: Type, span: Span | None = None) -> Expr:
    return const(NONE, type.or_none(), span)


def is_none(value: Expr) -> Expr:
    return equals(value, none_of(value.type), value.span)


def whole(op: Op, *args: Expr, span: Span | None = None) -> Expr:
    """An operation that gives a whole number."""
    return Expr(op, INT, args, span=span)


def stepped(cell: Expr, direction: Expr, span: Span | None = None) -> Expr:
    return Expr(Op.STEP, CELL.or_none(), (cell, direction), span=span)


def values_of(type: Type, span: Span | None = None) -> Expr:
    """The range of a type's values, `none` aside."""
    return whole(Op.BETWEEN, *type.bounds) if type.bounds else Expr(Op.EVERY, type.or_none(False), span=span)


def for_all(item: Local, items: Expr, condition: Expr, span: Span | None = None) -> Expr:
    return Expr(Op.ALL, BOOL, (items, TRUE, condition), item, span)


def exists(item: Local, items: Expr, condition: Expr, span: Span | None = None) -> Expr:
    return Expr(Op.ANY, BOOL, (items, TRUE, condition), item, span)


def first(item: Local, where: Expr, span: Span | None = None) -> Expr:
    """The first value of the item's type that passes a filter, or else `none`."""
    return Expr(Op.FIRST, item.type.or_none(), (values_of(item.type), where, TRUE), item, span)
