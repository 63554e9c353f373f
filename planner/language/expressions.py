"""Checks expressions and types: syntax tree in, typed tree out."""

from lark import Token

from planner.language import pieces
from planner.language import typing_rules as rules
from planner.language.binders import Binders
from planner.language.constructors import ZERO, exists, whole
from planner.language.diagnostics import InputError, Span, did_you_mean, listed
from planner.language.parser import Node, text_of
from planner.language.scope import Scope
from planner.language.tree import (
    BOOL,
    CELL,
    INT,
    NONE,
    NOTHING,
    NUMBER,
    SCALE,
    Expr,
    Function,
    Given,
    IndexedLet,
    Local,
    Meaning,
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
        self.binders = Binders(scope, self.check)
        self._quantifier, self._aggregate = self.binders.quantifier, self.binders.aggregate
        self._parts = 0
        self._indices: dict[str, Variable] = {}  # By the name of the thing.

    def count(self, parts: int, span: Span) -> None:
        self._parts += parts
        if self._parts > MAX_PARTS:
            hint = (
                "a `def` that reads variables is copied to each place that calls it; call it once, in a `let`"
            )
            raise InputError(f"written out, the rules have over {MAX_PARTS:,} parts", span, hint=hint)

    def check(self, node: Node, wanted: Type | None = None, hint: str = "") -> Expr:
        span = self.scope.span(node)
        self.count(1, span)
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
                title = "this is worked out before any move, so there is no `here`"
                raise InputError(title, part.span, hint=hint)
            return Expr(Op.LOOKUP, part.type, tuple(map(self.at_start, part.args)), part.ref, part.span)

        return expr.rewrite(frozen)

    def type(self, node: Node) -> Type:
        if node.data == "interval":
            low, high = (self.check_static(bound, INT) for bound in node.children)
            if low.op is high.op is Op.CONST and low.value > high.value:
                raise self.scope.error("this range is empty", node, hint="write the smaller number first")
            return INT._replace(bounds=(low, high))
        if node.data == "enum_type":
            return self.enumerations[node.children[0]]
        name, optional = node.children
        hint = "a type is `bool`, `cell`, `direction`, a range such as `0..9`, or a thing"
        type = self.scope.resolve(name, hint)
        if not isinstance(type, Type):
            hint = "for a counter, write a range: `0..9`"
            raise self.scope.error(f"`{name}` is not a type", name, hint=hint)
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
        if isinstance(this, Local) and name not in self.scope.locals:
            attributes = self.scope.attributes.get(this.type.name, {})
            if name in attributes:
                return attributes[name]().read(this.use(span), span)
        match meaning := self.scope.resolve(name):
            case Local():
                return meaning.use(span)
            case Expr():
                return const(meaning.value, meaning.type, span)
            case Given(is_list=False):
                return meaning.use(span)
            case Variable(index=None):
                return meaning.read(span=span)
            case Function(parameters=()):
                return self._call(span, name)
            case Variable() if name in self.scope.attributes["cell"]:
                raise InputError(f"`{name}` belongs to a cell", span, hint=f"say which, as in `here.{name}`")
            case Variable() | Given() | IndexedLet():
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
            return whole(coordinates[name], owner, span=span)
        if owner.type.kind == "cell" and name in self.scope.pieces:
            return pieces.occupant(self.scope.pieces[name], owner, span)
        if owner.type.kind == "thing" and name == "index":
            return self._index_of(owner.type.or_none(False)).read(owner, span)
        if name == "cells" and owner.type.name in self.scope.pieces:
            hint = "go through them, as in `all c: v.cells: not c.wall`"
            raise self.scope.error("a piece's `cells` are a range, not a value", name, hint=hint)
        known = [*attributes, *coordinates, *(self.scope.pieces if owner.type.kind == "cell" else ())]
        hint = f"it has {listed(known, 'and')}" if known else ""
        if owner.type.kind == "cell" and name not in ("x", "y"):
            hint += f"; to give it another field, declare `cell {name}: bool`"
        hint = did_you_mean(name, known, hint)
        if owner.type.kind == "direction" and name in self.scope.attributes["cell"]:
            hint = f"put the cell in brackets, as in `(here + d).{name}`"
        if owner.type.kind == "cell" and name in self.scope.domain.things:
            hint = f"cells know only their pieces and tokens; write `any x: {name}: ...` to look for one"
        raise self.scope.error(f"{described(owner.type)} has no `{name}`", name, hint=hint)

    def _index_of(self, kind: Type) -> Variable:
        """Each thing's position in the map's order. As an attribute, it tells the things apart like any other."""
        if kind.name not in self._indices:
            this = Local("this", kind)
            value = whole(Op.ADD, this.use(), ZERO)
            table = Variable("index", INT, index=kind, derived=True, this=this, initial=value)
            self._indices[kind.name] = table
        return self._indices[kind.name]

    def _index(self, span: Span, name: Token, node: Node) -> Expr:
        meaning = self.scope.resolve(name)
        if isinstance(meaning, Given) and meaning.is_list:
            return Expr(Op.ITEM, meaning.type, (self.check(node, INT),), meaning, span)
        if isinstance(meaning, Variable) and meaning.index:
            return meaning.read(self.check(node, meaning.index), span)
        if isinstance(meaning, IndexedLet):
            return rules.applied(meaning.function, (self.check(node, meaning.keys),), span)
        hint = _pick(meaning) or f"an indexed variable is declared as `var {name}[type]: ...`"
        raise self.scope.error(f"`{name}` is neither a list nor an indexed variable", name, hint=hint)

    def _call(self, span: Span, name: Token, *nodes: Node) -> Expr:
        function = self.scope.find(name)
        if isinstance(function, Function):
            return self._applied(function, nodes, span)
        if name == "length" and len(nodes) == 1 and (items := self.scope.list_named(nodes[0])):
            return Expr(Op.LENGTH, INT, ref=items, span=span)
        if name in rules.BUILT_INS:
            return rules.built_in(name, [self.check(node) for node in nodes], self.direction, span)
        hint = {
            "count": "write `count(c: cell where ...)`",
            "sum": "write `sum(c: cell where ..., value)`",
            "length": "`length` takes one list",
            "open": "`open(cell, direction)` comes with the declaration `walls`",
            "ray": "a ray is the range of a quantifier, as in `first c: ray(here, d) where c.wall`",
        }.get(name) or _pick(function)
        hint = hint or did_you_mean(name, [*rules.BUILT_INS, *self.scope.names()], "define it with `def`")
        if name in self.scope.procedures:
            hint = f"it is a procedure, which gives no value; run it with the statement `do {name}(...)`"
        if isinstance(function, Local) and function.type.kind == "thing":
            hint = f"after `move {name}`, a direction cannot start with a bracket; name it with `let` first"
        known = name in ("count", "sum", "length", "ray")
        title = f"`{name}` cannot be called like this" if known else f"there is no function called `{name}`"
        raise self.scope.error(title, name, hint=hint)

    def _applied(self, function: Function, nodes: tuple[Node, ...], span: Span) -> Expr:
        name, parameters, _ = function
        if len(nodes) != len(parameters):
            raise rules.wrong_number(name, f"{name}({', '.join(p.name for p in parameters)})", span)
        args = tuple(self.check(node, p.type) for node, p in zip(nodes, parameters, strict=True))
        result = rules.applied(function, args, span)
        self.count(0 if result.ref is function else result.size, span)
        return result

    def _lettered(self, span: Span, name: Token, optional: Token | None, text: Token) -> Expr:
        """`car("A")` is a constant of the map, so that no move has to look at letters."""
        domain, type, letter = self.scope.domain, self.scope.resolve(name), text_of(text)
        if not isinstance(type, Type) or type.kind != "thing":
            hint = 'text in brackets picks a thing by its character, as in `car("A")`'
            raise self.scope.error(f"`{name}` is not a kind of thing", name, hint=hint)
        key, type = f"{name}{optional or ''}({text})", type.or_none(bool(optional))
        if key not in domain.givens:
            domain.givens[key] = Given(key, type, span, role="letter", letter=letter)
            domain.values.append(domain.givens[key])
        return domain.givens[key].use(span)

    def _minus(self, span: Span, node: Node) -> Expr:
        value = self.check(node)
        if value.type.kind == "direction":
            raise InputError("a direction has no negative", span, hint="write `opposite(...)`")
        value = rules.numeric(value)
        if value.op is Op.CONST:
            return const(-value.value, value.type, span)
        return rules.calculated("-", ZERO, value, self.direction, span)

    _negative = _minus

    def _arithmetic(self, span: Span, left: Node, operator: Token, right: Node) -> Expr:
        first = self.check(left)
        is_product = right.data == "arithmetic" and right.children[1] == "*"
        if first.type.kind == "cell" and operator in ("+", "-") and is_product:
            times, direction = sorted(map(self.check, right.children[::2]), key=lambda e: not e.type.numeric)
            direction = converted(direction, self.direction, "write `cell + steps * direction`")
            if operator == "-":
                direction = rules.opposite(direction, direction.span)
            return rules.stepped_times(first, converted(times, INT), direction, span)
        return rules.calculated(operator, first, self.check(right), self.direction, span)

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
        if items := self.scope.list_named(collection):
            item = Local("item", items.type)
            found = rules.compared("==", item.use(span), value, span)
            return exists(item, items.use(), found, span)
        if owner := self.binders.owner(collection):
            piece = self.scope.pieces[owner.type.name]
            return pieces.covers(piece, owner, piece.at.read(owner, span), converted(value, CELL), span)
        nodes = collection.children if collection.data == "options" else [collection]
        options = [self.check(option, value.type) for option in nodes]
        if all(option.op is Op.CONST for option in options):
            return Expr(Op.IN, BOOL, (value,), tuple(sorted({option.value for option in options})), span)
        return joined(Op.OR, [rules.compared("==", value, option, span) for option in options], span)

    def _non_member(self, span: Span, node: Node, collection: Node) -> Expr:
        return negated(self._member(span, node, collection))


def _pick(meaning: Meaning | None) -> str:
    """A hint for a kind of thing that is indexed or called, as if it were a list."""
    if not isinstance(meaning, Type) or meaning.kind != "thing":
        return ""
    return f'to pick one, write `{meaning.name}("A")` or `the x: {meaning.name} where x.index == 0`'
