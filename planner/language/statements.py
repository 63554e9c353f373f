"""Checks the bodies of actions."""

from lark import Token

from planner.language import typing_rules as rules
from planner.language.diagnostics import InputError, Span
from planner.language.expressions import Expressions
from planner.language.parser import Node, text_of
from planner.language.quantified import changing_read, fixed_items
from planner.language.tree import (
    BOOL,
    CELL,
    INT,
    NONE,
    NUMBER,
    QUANTIFIERS,
    Assign,
    Block,
    Cost,
    Expr,
    If,
    Let,
    Lose,
    Op,
    Require,
    Statement,
    Type,
    const,
)


class Statements:
    """One method for each kind of statement."""

    def __init__(self, expressions: Expressions) -> None:
        self.expressions = expressions
        self.scope = expressions.scope
        self.here = self.scope.domain.here
        self.fractional_costs = False

    def block(self, node: Node | None) -> Block:
        with self.scope.nested():
            lines = node.children if node else []
            return tuple(
                getattr(self, f"_{line.data}")(self.scope.span(line), *line.children) for line in lines
            )

    def _value(self, node: Node, wanted: Type | None = None, hint: str = "") -> Expr:
        expr = self.expressions.check(node, wanted, hint)
        for part in expr.walk():
            if part.op in QUANTIFIERS and fixed_items(part.args[0]) is None and (read := changing_read(part)):
                raise InputError(
                    "this quantifier goes through something that changes",
                    read.span or part.span,
                    f"moves change `{read.ref.name}`",
                    "only the goal may do that; keep a counter in a `var`, and update it where this changes",
                )
        return expr

    def _let(self, span: Span, name: Token, node: Node) -> Statement:
        value = self._value(node)
        return Let(self.scope.bind(name, value.type), value, span)

    def _assign(self, span: Span, left: Node, operator: Token, right: Node) -> Statement:
        if left.data == "name":
            new = left.children[0]
            self.scope.resolve(
                new, f"write `let {new} = ...` to name a value, or declare `var {new}` to keep one"
            )
        target = self._value(left)
        named = left.children[-1] if left.data == "attribute_of" else left.children[0]
        if target.op is not Op.READ or target.ref.name != named:
            hints = {
                Op.LOCAL: "a `let` or a parameter keeps its value; declare a `var` for something that changes",
                Op.GIVEN: "the map fixes places and parameters; declare a `var` that starts with this value",
                Op.LOOKUP: "what a thing is given in brackets is fixed; declare a `var` under the thing",
            }
            hint = hints.get(target.op, "only a `var` or a cell's field can change")
            raise self.scope.error("this cannot be changed", left, hint=hint)
        if operator == "=":
            value = self._value(right, target.type)
        else:
            value = rules.calculated(
                operator[0], target, self._value(right), self.expressions.direction, span
            )
            value = rules.converted(value, target.type)
        if value.op is Op.CONST and value.ref == NONE and value.type.nullable and not target.type.optional:
            hint = f"declare its type as `{target.type.name}?` to allow that"
            raise self.scope.error(f"`{named}` cannot be `none`", right, hint=hint)
        return Assign(target.ref, target.args[0] if target.args else None, value, span)

    def _require(self, span: Span, node: Node, reason: Token | None) -> Statement:
        return Require(self._value(node, BOOL), text_of(reason) if reason else None, span)

    def _branch(self, span: Span, test: Node, then: Node, *rest: Node) -> Statement:
        condition, body = self._value(test, BOOL), self.block(then)
        otherwise = (self._branch(self.scope.span(rest[0]), *rest),) if len(rest) > 1 else self.block(rest[0])
        return If(condition, body, otherwise, span)

    def _move(self, span: Span, node: Node) -> Statement:
        hint = "write `move to CELL` to jump to a cell, or `move DIRECTION` to take a step"
        direction = self._value(node, self.expressions.direction, hint)
        return Assign(self.here, None, rules.stepped(self.here.read(), direction, span), span)

    def _jump(self, span: Span, node: Node) -> Statement:
        return Assign(self.here, None, self._value(node, CELL), span)

    def _cost(self, span: Span, operator: Token | None, node: Node) -> Statement:
        value = rules.numeric(self._value(node))
        if not operator and value.op is Op.CONST and value.ref < 0:
            raise InputError("a move cannot cost less than nothing", value.span, hint="costs are 0 or more")
        if operator == "-=":
            value = rules.calculated("-", const(0, INT), value, self.expressions.direction, span)
        self.fractional_costs |= value.type.kind == "number"
        return Cost(value, operator is not None, span)

    def _lose(self, span: Span, reason: Token | None) -> Statement:
        return Lose(text_of(reason) if reason else None, span)


def with_fractional_costs(block: Block) -> Block:
    """The block with every cost in fixed point, so that a domain has one unit of cost."""

    def scaled(statement: Statement) -> Statement:
        if isinstance(statement, Cost):
            return statement._replace(value=rules.converted(statement.value, NUMBER))
        if isinstance(statement, If):
            then, otherwise = map(with_fractional_costs, (statement.then, statement.otherwise))
            return statement._replace(then=then, otherwise=otherwise)
        return statement

    return tuple(map(scaled, block))
