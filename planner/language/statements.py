"""Checks the bodies of actions."""

from lark import Token

from planner.language import movement, pieces
from planner.language import typing_rules as rules
from planner.language.diagnostics import InputError, Span
from planner.language.expressions import Expressions
from planner.language.parser import Node, text_of
from planner.language.tree import (
    BOOL,
    CELL,
    INT,
    NONE,
    NUMBER,
    TRUE,
    Assign,
    Block,
    Cost,
    Expr,
    For,
    If,
    Let,
    Local,
    Lose,
    Op,
    Require,
    Statement,
    While,
    const,
)


class Statements:
    """One method for each kind of statement."""

    def __init__(self, expressions: Expressions) -> None:
        self.expressions = expressions
        self.scope = expressions.scope
        self.check = expressions.check
        self.fractional_costs = False

    def block(self, node: Node | None) -> Block:
        with self.scope.nested():
            lines = node.children if node else []
            return tuple(statement for line in lines for statement in self._statement(line))

    def _statement(self, line: Node) -> Block:
        span = self.scope.span(line)
        if line.data == "move":
            return self._movement(span, False, None, *line.children)
        if line.data in ("move_thing", "jump"):
            return self._movement(span, line.data == "jump", *line.children)
        return (getattr(self, f"_{line.data}")(span, *line.children),)

    def _let(self, span: Span, name: Token, node: Node) -> Statement:
        value = self.check(node)
        return Let(self.scope.bind(name, value.type), value, span)

    def _assign(self, span: Span, left: Node, operator: Token, right: Node) -> Statement:
        if left.data == "name":
            new = left.children[0]
            hint = f"write `let {new} = ...` to name a value, or declare `var {new}` to keep one"
            self.scope.resolve(new, hint)
        target = self.check(left)
        named = left.children[-1] if left.data == "attribute_of" else left.children[0]
        if target.op is not Op.READ or target.variable.name != named:
            hints = {
                Op.LOCAL: "a `let` or a parameter keeps its value; declare a `var` for something that changes",
                Op.GIVEN: "the map fixes places and parameters; declare a `var` that starts with this value",
                Op.LOOKUP: "what a thing is given in brackets is fixed; declare a `var` under the thing",
            }
            hint = hints.get(target.op, "only a `var` or a cell's field can change")
            raise self.scope.error("this cannot be changed", left, hint=hint)
        if any(target.ref is piece.at for piece in self.scope.pieces.values()):
            hint = "write `move PIECE to CELL`, which keeps it clear of the others"
            raise self.scope.error("a piece's `at` cannot be assigned", left, hint=hint)
        if operator == "=":
            value = self.check(right, target.type)
        else:
            value = rules.calculated(operator[0], target, self.check(right), self.expressions.direction, span)
            value = rules.converted(value, target.type)
        if value.op is Op.CONST and value.ref == NONE and value.type.nullable and not target.type.optional:
            hint = f"declare its type as `{target.type.name}?` to allow that"
            raise self.scope.error(f"`{named}` cannot be `none`", right, hint=hint)
        return Assign(target.variable, target.args[0] if target.args else None, value, span)

    def _require(self, span: Span, node: Node, reason: Token | None) -> Statement:
        return Require(self.check(node, BOOL), text_of(reason) if reason else None, span)

    def _branch(self, span: Span, test: Node, then: Node, *rest: Node) -> Statement:
        condition, body = self.check(test, BOOL), self.block(then)
        otherwise = (self._branch(self.scope.span(rest[0]), *rest),) if len(rest) > 1 else self.block(rest[0])
        return If(condition, body, otherwise, span)

    def _for_loop(self, span: Span, binder: Node, node: Node) -> Statement:
        with self.scope.nested():
            item, items, where, owner = self.expressions.binders.bind(binder)
            body = self.block(node)
        if owner is None:
            return For(item, items, where, body, span)
        # The cells are those that the piece has now, though the body may move it.
        piece = self.scope.pieces[owner.type.name]
        anchor, position = Local("anchor", CELL), Local("part", INT)
        cell = pieces.part(piece, anchor.use(), position.use())
        where = rules.substituted(where, {item: cell})
        loop = For(position, items, where, (Let(item, cell, span), *body), span)
        return If(TRUE, (Let(anchor, piece.at.read(owner, span), span), loop), (), span)

    def _while_loop(self, span: Span, condition: Node, body: Node) -> Statement:
        return While(self.check(condition, BOOL), self.block(body), span)

    def _movement(self, span: Span, jumps: bool, mover: Node | None, node: Node) -> Block:
        subject = self._mover(mover) if mover else None
        if jumps:
            return movement.jump(self.scope, subject, self.check(node, CELL), span)
        way = self.check(node)
        usage = "move THING" if mover or way.type.kind == "thing" else "move"
        hint = f"write `{usage} to CELL` to jump to a cell, or `{usage} DIRECTION` to take a step"
        direction = rules.converted(way, self.expressions.direction, hint)
        return movement.step(self.scope, subject, direction, span)

    def _mover(self, node: Node) -> Expr:
        subject = self.check(node)
        thing = self.scope.domain.things.get(subject.type.name)
        if not (thing and thing.moving_cell):
            hint = "a `piece` or a `token` can move, and so can a `thing` with a `var` that holds a cell"
            raise self.scope.error(f"{rules.described(subject.type)} cannot be moved", node, hint=hint)
        return subject

    def _cost(self, span: Span, operator: Token | None, node: Node) -> Statement:
        value = rules.numeric(self.check(node))
        if not operator and value.op is Op.CONST and value.value < 0:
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
        if isinstance(statement, For | While):
            return statement._replace(body=with_fractional_costs(statement.body))
        return statement

    return tuple(map(scaled, block))
