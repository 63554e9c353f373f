"""Checks expressions and types: syntax tree in, typed tree out."""

from lark import Token

from planner.language import typing_rules as rules
from planner.language.binders import check_aggregate, check_quantifier
from planner.language.diagnostics import InputError, Span, did_you_mean, listed
from planner.language.parser import Node
from planner.language.scope import Scope
from planner.language.tree import (
    BOOL,
    INT,
    NONE,
    NOTHING,
    NUMBER,
    QUANTIFIERS,
    SCALE,
    TRUE,
    Expr,
    Function,
    Given,
    Local,
    Op,
    Type,
    Variable,
    const,
    joined,
    negated,
)
from planner.language.typing_rules import converted, described

MAX_LITERAL = 10**9
MAX_PARTS = 100_000  # Of all expressions together, with the functions that read variables written out.
_COORDINATES = {
    "cell": {"row": Op.ROW, "column": Op.COLUMN},
    "direction": {"row": Op.DOWN, "column": Op.ACROSS},
}


class Expressions:
    """One method for each kind of node in the grammar's `expr`."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.direction = scope.domain.direction
        self.enumerations: dict[str, Type] = {}  # Those written in place, by their first value.
        self._parts = 0

    def _count(self, parts: int, span: Span) -> None:
        self._parts += parts
        if self._parts > MAX_PARTS:
            hint = (
                "a `def` that reads variables is copied to each place that calls it; call it once, in a `let`"
            )
            raise InputError(f"written out, the rules have over {MAX_PARTS:,} parts", span, hint=hint)

    def check(self, node: Node, wanted: Type | None = None, hint: str = "") -> Expr:
        span = self.scope.span(node)
        self._count(1, span)
        expr: Expr = getattr(self, f"_{node.data}")(span, *node.children)
        return converted(expr, wanted, hint) if wanted else expr

    def check_static(self, node: Node, wanted: Type | None = None) -> Expr:
        """An expression that is computed once, from the map: what changes later has its start value."""
        return self.at_start(self.check(node, wanted))

    def at_start(self, expr: Expr) -> Expr:
        def frozen(part: Expr) -> Expr | None:
            if part.op is not Op.READ:
                return None if part.dynamic else part
            if part.ref is self.scope.domain.here:
                hint = "write `start` for the agent's first cell, or `this` for the cell being described"
                raise InputError(
                    "this is worked out before any move, so there is no `here`", part.span, hint=hint
                )
            return Expr(Op.LOOKUP, part.type, tuple(map(self.at_start, part.args)), part.ref, part.span)

        return expr.rewrite(frozen)

    def type(self, node: Node) -> Type:
        if node.data == "interval":
            low, high = (self.check_static(bound, INT) for bound in node.children)
            if low.op is high.op is Op.CONST and low.ref > high.ref:
                raise self.scope.error("this range is empty", node, hint="write the smaller number first")
            return INT._replace(bounds=(low, high))
        if node.data == "enum_type":
            return self.enumerations[node.children[0]]
        name, optional = node.children
        type = self.scope.resolve(
            name, "a type is `bool`, `cell`, `direction`, a range such as `0..9`, or a thing"
        )
        if not isinstance(type, Type):
            raise self.scope.error(
                f"`{name}` is not a type", name, hint="for a counter, write a range: `0..9`"
            )
        if optional and not type.nullable:
            hint = "only cells, directions, things and enumerations can be `none`"
            raise self.scope.error(f"`{name}` has no optional form", optional, hint=hint)
        return type.or_none(bool(optional))

    def _literal(self, span: Span, token: Token) -> Expr:
        if token.type not in ("INT", "DECIMAL"):
            return const(NONE, NOTHING, span) if token == "none" else const(token == "true", BOOL, span)
        whole, _, fraction = token.partition(".")
        if len(whole) > 10 or int(whole) > (MAX_LITERAL // 10 if fraction else MAX_LITERAL):
            raise InputError("this number is too large", span, hint=f"whole numbers go up to {MAX_LITERAL:,}")
        if len(fraction) > 10:
            raise InputError("this number has more than ten decimals", span, hint="round it to ten")
        if fraction:
            return const(int(whole) * SCALE + int(fraction.ljust(10, "0")), NUMBER, span)
        return const(int(whole), INT, span)

    def _name(self, span: Span, name: Token) -> Expr:
        this = self.scope.locals.get("this")
        if this and name not in self.scope.locals and name in self.scope.attributes.get(this.type.name, ()):
            return self.scope.attributes[this.type.name][name]().read(this.use(span), span)
        match meaning := self.scope.resolve(name):
            case Local():
                return meaning.use(span)
            case Expr():
                return const(meaning.ref, meaning.type, span)
            case Given(is_list=False):
                return Expr(Op.GIVEN, meaning.type, ref=meaning, span=span)
            case Variable(index=None):
                return meaning.read(span=span)
            case Function(parameters=()):
                return self._call(span, name)
            case Variable() if name in self.scope.attributes["cell"]:
                raise InputError(f"`{name}` belongs to a cell", span, hint=f"say which, as in `here.{name}`")
            case Variable() | Given():
                raise InputError(f"`{name}` holds many values", span, hint=f"pick one, as in `{name}[...]`")
            case Function():
                raise InputError(f"`{name}` is a function", span, hint=f"call it, as in `{name}(...)`")
        hint = f"to go through its values, write `all x: {name}: ...` or `any x: {name}: ...`"
        raise InputError(f"`{name}` is a type, not a value", span, hint=hint)

    def _attribute_of(self, span: Span, node: Node, name: Token) -> Expr:
        owner = self.check(node)
        attributes = self.scope.attributes.get(owner.type.name, {})
        coordinates = _COORDINATES.get(owner.type.kind, {})
        if name in attributes:
            return attributes[name]().read(owner, span)
        if name in coordinates:
            return Expr(coordinates[name], INT, (owner,), span=span)
        known = [*attributes, *coordinates]
        hint = f"it has {listed(known, 'and')}" if known else ""
        if owner.type.kind == "cell" and name not in ("x", "y"):
            hint += f"; to give it another field, declare `cell {name}: bool`"
        hint = did_you_mean(name, known, hint)
        if owner.type.kind == "direction" and name in self.scope.attributes["cell"]:
            hint = f"put the cell in brackets, as in `(here + d).{name}`"
        raise self.scope.error(f"{described(owner.type)} has no `{name}`", name, hint=hint)

    def _index(self, span: Span, name: Token, node: Node) -> Expr:
        meaning = self.scope.resolve(name)
        if isinstance(meaning, Given) and meaning.is_list:
            return Expr(Op.ITEM, meaning.type, (self.check(node, INT),), meaning, span)
        if isinstance(meaning, Variable) and meaning.index:
            return meaning.read(self.check(node, meaning.index), span)
        hint = f"an indexed variable is declared as `var {name}[type]: ...`"
        raise self.scope.error(f"`{name}` is neither a list nor an indexed variable", name, hint=hint)

    def _call(self, span: Span, name: Token, *nodes: Node) -> Expr:
        function = self.scope.find(name)
        if isinstance(function, Function):
            return self._applied(function, nodes, span)
        if name == "length" and len(nodes) == 1 and (items := self.list_named(nodes[0])):
            return Expr(Op.LENGTH, INT, ref=items, span=span)
        if name in rules.BUILT_INS:
            return rules.built_in(name, [self.check(node) for node in nodes], self.direction, span)
        hint = {
            "count": "write `count(c: cell where ...)`",
            "sum": "write `sum(c: cell where ..., value)`",
            "length": "`length` takes one list",
            "ray": "a ray is the range of a quantifier, as in `first c: ray(here, d) where c.wall`",
        }.get(name) or did_you_mean(name, [*rules.BUILT_INS, *self.scope.names()], "define it with `def`")
        known = name in ("count", "sum", "length", "ray")
        title = f"`{name}` cannot be called like this" if known else f"there is no function called `{name}`"
        raise self.scope.error(title, name, hint=hint)

    def _applied(self, function: Function, nodes: tuple[Node, ...], span: Span) -> Expr:
        name, parameters, body = function
        if len(nodes) != len(parameters):
            usage = f"write `{name}({', '.join(parameter.name for parameter in parameters)})`"
            raise InputError(f"`{name}` is given the wrong number of values", span, hint=usage)
        args = tuple(self.check(node, p.type) for node, p in zip(nodes, parameters, strict=True))
        if not body.dynamic:
            return Expr(Op.CALL, body.type, args, function, span)
        inlined = _instantiated(body, dict(zip(parameters, args, strict=True)))
        self._count(inlined.size, span)
        return Expr(inlined.op, inlined.type, inlined.args, inlined.ref, span)

    def list_named(self, node: Node) -> Given | None:
        meaning = self.scope.find(node.children[0]) if node.data == "name" else None
        return meaning if isinstance(meaning, Given) and meaning.is_list else None

    def _minus(self, span: Span, node: Node) -> Expr:
        value = rules.numeric(self.check(node))
        if value.op is Op.CONST:
            return const(-value.ref, value.type, span)
        return rules.calculated("-", const(0, INT), value, self.direction, span)

    _negative = _minus

    def _arithmetic(self, span: Span, left: Node, operator: Token, right: Node) -> Expr:
        return rules.calculated(operator, self.check(left), self.check(right), self.direction, span)

    def _compare(self, span: Span, left: Node, operator: Token, right: Node) -> Expr:
        return rules.compared(operator, self.check(left), self.check(right), span)

    def _negation(self, span: Span, node: Node) -> Expr:
        return Expr(Op.NOT, BOOL, (self.check(node, BOOL),), span=span)

    def _both(self, span: Span, *nodes: Node) -> Expr:
        return joined(Op.AND, [self.check(node, BOOL) for node in nodes], span)

    def _either(self, span: Span, *nodes: Node) -> Expr:
        return joined(Op.OR, [self.check(node, BOOL) for node in nodes], span)

    def _conditional(self, span: Span, then: Node, condition: Node, otherwise: Node) -> Expr:
        yes, no = rules.unified(self.check(then), self.check(otherwise))
        type = rules.plain(yes.type, yes.type.optional or no.type.optional)
        return Expr(Op.IF, type, (self.check(condition, BOOL), yes, no), span=span)

    def _member(self, span: Span, node: Node, collection: Node) -> Expr:
        value = self.check(node)
        if collection.data == "interval":
            low, high = (self.check(bound) for bound in collection.children)
            tests = (rules.compared("<=", low, value, span), rules.compared("<=", value, high, span))
            return Expr(Op.AND, BOOL, tests, span=span)
        if items := self.list_named(collection):
            item = Local("item", items.type)
            found = rules.compared("==", item.use(span), value, span)
            return Expr(Op.ANY, BOOL, (Expr(Op.ITEMS, items.type, ref=items), TRUE, found), item, span)
        nodes = collection.children if collection.data == "options" else [collection]
        options = [self.check(option, value.type) for option in nodes]
        if all(option.op is Op.CONST for option in options):
            return Expr(Op.IN, BOOL, (value,), tuple(sorted({option.ref for option in options})), span)
        return joined(Op.OR, [rules.compared("==", value, option, span) for option in options], span)

    def _non_member(self, span: Span, node: Node, collection: Node) -> Expr:
        return negated(self._member(span, node, collection))

    def _quantifier(self, span: Span, word: Token, binder: Node, node: Node | None = None) -> Expr:
        return check_quantifier(self, span, word, binder, node)

    def _aggregate(self, span: Span, word: Token, binder: Node, node: Node | None) -> Expr:
        return check_aggregate(self, span, word, binder, node)


def _instantiated(body: Expr, values: dict[Local, Expr]) -> Expr:
    """A function's body with its arguments written in. Its items are renamed, so that calls can nest."""
    if body.op is Op.LOCAL:
        return values.get(body.ref, body)
    ref = body.ref
    if body.op in QUANTIFIERS:
        ref = Local(ref.name, ref.type, ref.span)
        values = {**values, body.ref: ref.use()}
    return Expr(body.op, body.type, tuple(_instantiated(arg, values) for arg in body.args), ref, body.span)
