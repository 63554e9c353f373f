"""Checks the bodies of actions."""

from collections.abc import Callable

from lark import Token

from planner.language import movement, pieces
from planner.language import typing_rules as rules
from planner.language.diagnostics import InputError, Span, did_you_mean
from planner.language.expressions import Expressions
from planner.language.parser import Node, text_of
from planner.language.tree import (
    BOOL,
    CELL,
    FALSE,
    INT,
    MAX_DEPTH,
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
    Type,
    Variable,
    While,
    const,
    joined,
    local_variables,
    negated,
    too_deep,
    with_blocks,
)


class Statements:
    """One method for each kind of statement."""

    def __init__(self, expressions: Expressions) -> None:
        self.expressions = expressions
        self.scope = expressions.scope
        self.check = expressions.check
        self.fractional_costs = False
        self._depth = 0
        self._broken: Variable | None = None  # Is set by a `break` in the innermost loop.
        self._waits = False  # Whether writes wait for the end of a `together`.
        self._running: list[str] = []  # The procedures that are being written out.
        self._unused = dict(self.scope.procedures)

    def block(self, node: Node | None) -> Block:
        with self.scope.nested():
            return self._lines(node.children if node else [])

    def _lines(self, lines: list[Node]) -> Block:
        self._depth += 1
        if lines and self._depth > MAX_DEPTH + 1:
            raise too_deep(self.scope.span(lines[0]))
        block: list[Statement] = []
        for position, line in enumerate(lines, 1):
            statements = self._statement(line)
            block += statements
            if self._broken and self._broken in local_variables(statements) and lines[position:]:
                rest = self._lines(lines[position:])
                block.append(If(negated(self._broken.read()), rest, (), self.scope.span(lines[position])))
                break
        self._depth -= 1
        return tuple(block)

    def check_unused_procedures(self) -> None:
        fractional_costs = self.fractional_costs
        while self._unused:
            name, parameters, _ = self._unused[next(iter(self._unused))].children
            self._written_out(name, self._parameter_types(parameters))
        self.fractional_costs = fractional_costs

    def _statement(self, line: Node) -> Block:
        span = self.scope.span(line)
        if line.data == "move":
            return self._movement(span, False, None, *line.children)
        if line.data in ("move_thing", "jump"):
            return self._movement(span, line.data == "jump", *line.children)
        checked: Statement | Block = getattr(self, f"_{line.data}")(span, *line.children)
        return (checked,) if isinstance(checked, Statement) else checked

    def _local(self, span: Span, name: Token, written: Node | None, node: Node | None) -> Statement:
        if written and written.data != "enum_type":
            type = self.expressions.type(written)
        elif node and not written:
            type = self.check(node).type
        else:
            hint = f"write `var {name} = VALUE`, or `var {name}: TYPE = VALUE` with a range or a type that has a name"
            raise InputError(f"`{name}` needs a value, and a type that is declared outside", span, hint=hint)
        if type.kind == "none" or (type.numeric and not type.bounds):
            hint = f"give it a type, as in `var {name}: {'0..9' if type.numeric else 'cell?'} = ...`"
            if type.kind == "number":
                hint = "count in whole numbers of a smaller unit, or add fractions up with `cost +=`"
            raise self.scope.error(f"`{name}` changes, so its values must be limited", name, hint=hint)
        if any(bound.free_locals() or _reads_local(bound) for bound in type.bounds or ()):
            hint = "give it the widest range, and narrow that with a `require`"
            raise self.scope.error("the map alone must fix a variable's range", written or name, hint=hint)
        if node is None:
            hint = (
                f"write `var {name}: ... = VALUE`; to keep it from move to move, declare it outside any block"
            )
            raise InputError("a variable in a block needs a start value", span, hint=hint)
        value = self.check(node, type)
        variable = Variable(str(name), type, self.scope.span(name), changes=True, is_local=True)
        self.scope.add_local(name, variable)
        return Assign(variable, None, value, span)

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
                Op.LOCAL: "a `let` or a parameter keeps its value; in a block, `var NAME = VALUE` can change",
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

    def _loop_body(self, span: Span, condition: Expr, node: Node) -> tuple[Block, Expr, Block]:
        """What goes before a loop, the condition for a round, and the body. A `break` sets a flag that ends it."""
        outer, broken = self._broken, Variable("break", BOOL, span, changes=True, is_local=True)
        self._broken = broken
        body = self.block(node)
        self._broken = outer
        if broken not in local_variables(body):
            return (), condition, body
        return (Assign(broken, None, FALSE, span),), joined(Op.AND, [negated(broken.read()), condition]), body

    def _break_loop(self, span: Span) -> Statement:
        if self._broken is None:
            hint = "it leaves the `for` or `while` around it; `require false` refuses the move"
            raise InputError("this `break` is in no loop", span, hint=hint)
        return Assign(self._broken, None, TRUE, span)

    def _for_loop(self, span: Span, binder: Node, together: Token | None, node: Node) -> Block:
        if together:
            return self._at_once(span, lambda: self._for_loop(span, binder, None, node))
        with self.scope.nested():
            item, items, where, owner = self.expressions.binders.bind(binder)
            before, where, body = self._loop_body(span, where, node)
        if owner is None:
            return (*before, For(item, items, where, body, span))
        # The cells are those that the piece has now, though the body may move it.
        piece = self.scope.pieces[owner.type.name]
        anchor, position = Local("anchor", CELL), Local("part", INT)
        cell = pieces.part(piece, anchor.use(), position.use())
        where = rules.substituted(where, {item: cell})
        loop = For(position, items, where, (Let(item, cell, span), *body), span)
        return (*before, If(TRUE, (Let(anchor, piece.at.read(owner, span), span), loop), (), span))

    def _while_loop(self, span: Span, test: Node, node: Node) -> Block:
        before, condition, body = self._loop_body(span, self.check(test, BOOL), node)
        return (*before, While(condition, body, span))

    def _together(self, span: Span, node: Node) -> Block:
        return self._at_once(span, lambda: self.block(node))

    def _at_once(self, span: Span, check: Callable[[], Block]) -> Block:
        if self._waits:
            return check()
        self._waits = True
        body = check()
        self._waits = False
        return movement.together(self.scope, body, span)

    def _do(self, span: Span, name: Token, *nodes: Node) -> Block:
        if name not in self.scope.procedures:
            hint = did_you_mean(name, self.scope.procedures, f"declare it with `procedure {name}(...)`")
            raise self.scope.error(f"there is no procedure called `{name}`", name, hint=hint)
        if name in self._running:
            raise self.scope.error(f"`{name}` runs itself", name, hint="repeat its statements with `while`")
        self.expressions.count(1, span)
        parameters = self.scope.procedures[name].children[1]
        types = self._parameter_types(parameters)
        if len(nodes) != len(types):
            usage = f"do {name}({', '.join(p.children[0] for p in parameters.children)})"
            raise rules.wrong_number(name, usage, span)
        values = [self.check(node, type) for node, type in zip(nodes, types, strict=True)]
        types = [rules.widest([type, value.type]) for type, value in zip(types, values, strict=True)]
        bound, body = self._written_out(name, types)
        return (*(Let(local, value, span) for local, value in zip(bound, values, strict=True)), *body)

    def _parameter_types(self, parameters: Node) -> list[Type]:
        with self.scope.apart():
            return [self.expressions.type(parameter.children[1]) for parameter in parameters.children]

    def _written_out(self, name: str, types: list[Type]) -> tuple[list[Local], Block]:
        """A procedure's parameters and statements. Each call has its own."""
        _, parameters, node = self.scope.procedures[name].children
        self._unused.pop(name, None)
        self._running.append(name)
        broken, self._broken = self._broken, None
        with self.scope.apart():
            bound = [
                self.scope.bind(p.children[0], t) for p, t in zip(parameters.children, types, strict=True)
            ]
            body = self.block(node)
        self._broken = broken
        self._running.pop()
        return bound, body

    def _movement(self, span: Span, jumps: bool, mover: Node | None, node: Node) -> Block:
        subject = self._mover(mover) if mover else None
        if jumps:
            return movement.jump(self.scope, subject, self.check(node, CELL), span, self._waits)
        way = self.check(node)
        usage = "move THING" if mover or way.type.kind == "thing" else "move"
        hint = f"write `{usage} to CELL` to jump to a cell, or `{usage} DIRECTION` to take a step"
        direction = rules.converted(way, self.expressions.direction, hint)
        return movement.step(self.scope, subject, direction, span, self._waits)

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


def _reads_local(expr: Expr) -> bool:
    return any(isinstance(part.ref, Variable) and part.ref.is_local for part in expr.walk())


def with_fractional_costs(block: Block) -> Block:
    """The block with every cost in fixed point, so that a domain has one unit of cost."""

    def scaled(statement: Statement) -> Statement:
        if isinstance(statement, Cost):
            return statement._replace(value=rules.converted(statement.value, NUMBER))
        return with_blocks(statement, with_fractional_costs)

    return tuple(map(scaled, block))
