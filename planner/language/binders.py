"""Checks quantifiers and aggregates: the expressions that bind a name to each item of a range."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lark import Token

from planner.language import typing_rules as rules
from planner.language.diagnostics import InputError, Span, did_you_mean, listed
from planner.language.parser import Node
from planner.language.quantified import fixed_items
from planner.language.tree import BOOL, CELL, INT, MAX_RANGE, TRUE, Expr, Local, Op, Type, const

if TYPE_CHECKING:
    from planner.language.expressions import Expressions

_AGGREGATES = {"count": Op.SUM, "sum": Op.SUM, "min": Op.LEAST, "max": Op.GREATEST}


def check_quantifier(
    expressions: Expressions, span: Span, word: Token, binder: Node, node: Node | None
) -> Expr:
    if word == "all" and node is None:
        raise InputError("this `all` does not say what must hold", span, hint="end it with `: condition`")
    with expressions.scope.nested():
        item, items, where = _binder(expressions, *binder.children)
        body = expressions.check(node, BOOL) if node else TRUE
    type = BOOL if word in ("all", "any") else rules.plain(item.type, optional=True)
    return Expr(Op(word), type, (items, where, body), item, span)


def check_aggregate(
    expressions: Expressions, span: Span, word: Token, binder: Node, node: Node | None
) -> Expr:
    if word not in _AGGREGATES:
        hint = did_you_mean(word, _AGGREGATES, f"that is for {listed(_AGGREGATES, 'and')}")
        raise expressions.scope.error(f"`{word}` does not go through a range", word, hint=hint)
    if (word == "count") != (node is None):
        usage = "count(x: range where condition)" if node else f"{word}(x: range, value)"
        raise InputError(f"`{word}` is given the wrong number of values", span, hint=f"write `{usage}`")
    with expressions.scope.nested():
        item, items, where = _binder(expressions, *binder.children)
        body = rules.numeric(expressions.check(node)) if node else const(1, INT)
    return Expr(_AGGREGATES[word], rules.plain(body.type), (items, where, body), item, span)


def _binder(
    expressions: Expressions, name: Token, node: Node, where: Node | None
) -> tuple[Local, Expr, Expr]:
    items = _range(expressions, node)
    item = expressions.scope.bind(name, items.type)
    return item, items, expressions.check(where, BOOL) if where else TRUE


def _range(expressions: Expressions, node: Node) -> Expr:
    span = expressions.scope.span(node)
    if node.data == "interval":
        between = Expr(
            Op.BETWEEN, INT, tuple(expressions.check(end, INT) for end in node.children), span=span
        )
        if len(fixed_items(between) or ()) > MAX_RANGE:
            raise InputError(
                "this range is too wide", span, f"the limit is {MAX_RANGE:,} numbers", "narrow it"
            )
        return between
    if node.data == "call" and node.children[0] == "ray" and len(node.children) == 3:
        args = (
            expressions.check(node.children[1], CELL),
            expressions.check(node.children[2], expressions.direction),
        )
        return Expr(Op.RAY, CELL, args, span=span)
    if items := expressions.list_named(node):
        return Expr(Op.ITEMS, items.type, ref=items, span=span)
    hint = "a range is `cell`, `direction`, a thing, an enumeration, a list, `1..5` or `ray(cell, direction)`"
    type = expressions.scope.resolve(node.children[0], hint) if node.data == "name" else None
    if not isinstance(type, Type) or type.numeric:
        raise InputError("a quantifier cannot go through this", span, hint=hint)
    return Expr(Op.EVERY, type, span=span)
