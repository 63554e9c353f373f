"""Checks quantifiers and aggregates: the expressions that bind a name to each item of a range."""

from collections.abc import Callable
from typing import NamedTuple

from lark import Token

from planner.language import pieces
from planner.language import typing_rules as rules
from planner.language.constructors import ONE, none_of, values_of, whole
from planner.language.diagnostics import InputError, Span, did_you_mean, listed
from planner.language.parser import Node
from planner.language.scope import Scope
from planner.language.tree import BOOL, CELL, INT, MAX_RANGE, TRUE, Expr, Given, Local, Op, Type, fixed_items

_AGGREGATES = {"count": Op.SUM, "sum": Op.SUM, "min": Op.LEAST, "max": Op.GREATEST}
_RANGES = (
    "a range is `cell`, `direction`, a thing, an enumeration, a list, `1..5`, `ray(cell, direction)` "
    "or a piece's `cells`"
)


class Binding(NamedTuple):
    """`item: items where filter`."""

    item: Local
    items: Expr
    where: Expr
    owner: Expr | None  # The piece in `piece.cells`. Then `items` are the positions of its parts.


class Binders:
    """`check` checks the expressions within."""

    def __init__(self, scope: Scope, check: Callable[[Node, Type | None], Expr]) -> None:
        self.scope = scope
        self.check = check

    def quantifier(self, span: Span, word: Token, binder: Node, node: Node | None = None) -> Expr:
        if word == "all" and node is None:
            hint = "end it with `: condition`"
            raise InputError("this `all` does not say what must hold", span, hint=hint)
        with self.scope.nested():
            binding = self.bind(binder)
            body = self.check(node, BOOL) if node else TRUE
        type = BOOL if word in ("all", "any") else rules.plain(binding.item.type, optional=True)
        return self._quantified(Op(word), type, binding, body, span)

    def aggregate(self, span: Span, word: Token, binder: Node, node: Node | None) -> Expr:
        if word not in _AGGREGATES:
            hint = did_you_mean(word, _AGGREGATES, f"that is for {listed(_AGGREGATES, 'and')}")
            raise self.scope.error(f"`{word}` does not go through a range", word, hint=hint)
        if (word == "count") != (node is None):
            usage = "count(x: range where condition)" if node else f"{word}(x: range, value)"
            raise rules.wrong_number(word, usage, span)
        with self.scope.nested():
            binding = self.bind(binder)
            body = rules.numeric(self.check(node, None)) if node else ONE
        return self._quantified(_AGGREGATES[word], rules.plain(body.type), binding, body, span)

    def bind(self, binder: Node) -> Binding:
        """Declares the item, until the enclosing `Scope.nested` ends."""
        name, node, where = binder.children
        owner = self.owner(node)
        items = pieces.parts(self.scope.pieces[owner.type.name], owner) if owner else self._range(name, node)
        item = self.scope.bind(name, CELL if owner else items.type)
        return Binding(item, items, self.check(where, BOOL) if where else TRUE, owner)

    def _among(self, name: Token, node: Node) -> Expr:
        """`(east, west)`: a list that has no name."""
        options = [self.check(option, None) for option in node.children]
        type = rules.widest([option.type for option in options])
        for option in options:
            if option.dynamic or option.free_locals():
                hint = "go through a type, and pick the values with `where x in (...)`"
                raise InputError(
                    "the map alone must fix the values of a range in brackets", option.span, hint=hint
                )
        span, values = self.scope.span(node), tuple(rules.converted(option, type) for option in options)
        given = Given(f"{name}.values", type, span, role="let", is_list=True, default=values)
        self.scope.domain.values.append(given)
        return given.use(span)

    def _quantified(self, op: Op, type: Type, binding: Binding, body: Expr, span: Span) -> Expr:
        item, items, where, owner = binding
        if owner is None:
            return Expr(op, type, (items, where, body), item, span)
        piece = self.scope.pieces[owner.type.name]
        anchor = piece.at.read(owner, span)

        def over_parts(op: Op, type: Type) -> Expr:
            position = Local(item.name, INT, item.span)
            cell = {item: pieces.part(piece, anchor, position.use())}
            args = (items, rules.substituted(where, cell), rules.substituted(body, cell))
            return Expr(op, type, args, position, span)

        if op not in (Op.FIRST, Op.THE):
            return over_parts(op, type)
        found = pieces.part(piece, anchor, over_parts(op, INT))
        return Expr(Op.IF, type, (over_parts(Op.ANY, BOOL), found, none_of(type)), span=span)

    def owner(self, node: Node) -> Expr | None:
        """The piece, if the node is `piece.cells`."""
        if node.data != "attribute_of" or node.children[1] != "cells":
            return None
        owner = self.check(node.children[0], None)
        return owner if owner.type.name in self.scope.pieces else None

    def _range(self, name: Token, node: Node) -> Expr:
        span = self.scope.span(node)
        if node.data == "options":
            return self._among(name, node)
        if node.data == "interval":
            between = whole(Op.BETWEEN, *(self.check(end, INT) for end in node.children), span=span)
            if len(fixed_items(between) or ()) > MAX_RANGE:
                label = f"the limit is {MAX_RANGE:,} numbers"
                hint = "narrow it, or give its end a name with `param`; each number still takes its time"
                raise InputError("this range is too wide", span, label, hint)
            return between
        if node.data == "call" and node.children[0] == "ray" and len(node.children) == 3:
            _, cell, direction = node.children
            args = (self.check(cell, CELL), self.check(direction, self.scope.domain.direction))
            return Expr(Op.RAY, CELL, args, span=span)
        if items := self.scope.list_named(node):
            return items.use(span)
        type = self.scope.resolve(node.children[0], _RANGES) if node.data == "name" else None
        if not isinstance(type, Type) or type.numeric:
            raise InputError("this is not a range to go through", span, hint=_RANGES)
        return values_of(type, span)
