"""Builds calls, and tests in their simplest form, and takes such tests apart."""

from planner.language.constructors import ONE, none_of, values_of, whole
from planner.language.domain import Domain
from planner.language.tree import BOOL, FALSE, INT, TRUE, Expr, Function, Local, Op, Type, const


def count_of(domain: Domain, type: Type) -> Expr:
    """How many values a type has, `none` aside. For cells, those off the map are included."""
    if type.kind == "cell":
        return whole(Op.MUL, *(domain.givens[name].use() for name in ("rows", "columns")))
    return Expr(Op.SUM, INT, (values_of(type), TRUE, ONE), Local("item", type))


def call(function: Function, *args: Expr) -> Expr:
    return Expr(Op.CALL, function.body.type._replace(bounds=None), args, function)


def equal(left: Expr, right: Expr) -> Expr:
    """An equality, folded if it can be, and with any constant on the right."""
    if left == right or left.op is right.op is Op.CONST:
        return TRUE if left == right or left.ref == right.ref else FALSE
    return Expr(Op.EQ, BOOL, (right, left) if left.op is Op.CONST else (left, right))


def less(left: Expr, right: Expr) -> Expr:
    if left.op is right.op is Op.CONST:
        return const(left.value < right.value, BOOL)
    return Expr(Op.LT, BOOL, (left, right))


def is_none(term: Expr) -> Expr:
    return equal(term, none_of(term.type))


def one_of(subject: Expr, values: list[int]) -> Expr:
    if len(values) == 1:
        return Expr(Op.EQ, BOOL, (subject, const(values[0], subject.type)))
    return Expr(Op.IN, BOOL, (subject,), tuple(values))


def membership(test: Expr) -> tuple[Expr, frozenset[int]] | None:
    """The reverse of `one_of`: the term and the constants, if a test asks whether it is one of them."""
    if test.op is Op.IN:
        return test.args[0], frozenset(test.options)
    if test.op is Op.EQ and test.args[1].op is Op.CONST:
        return test.args[0], frozenset([test.args[1].value])
    return None
