"""The typed tree of expressions and statements, and the symbols that they name.

Every value is an integer: a truth value is 0 or 1, a cell is `row * columns + column`, a direction counts
clockwise from north, an enumeration value or a thing is its position, `none` is `NONE`, and a `number` is
in fixed point, `SCALE` to the unit.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple, TypeAlias

from planner.language.diagnostics import InputError, Span

NONE = -1
SCALE = 10**10
LARGEST = 4 * 10**18  # No value may pass this, so that a sum of two still fits a machine word.
MAX_DEPTH = 100
MAX_SIZE = 20_000
MAX_RANGE = 1_000_001  # Values of one counter, indices of one variable, or numbers under one quantifier.


class Type(NamedTuple):
    """`kind` is bool, int, number, cell, direction, enum, thing or none."""

    kind: str
    name: str
    values: tuple[str, ...] = ()  # The names of an enumeration's or the directions' values.
    optional: bool = False
    bounds: tuple[Expr, Expr] | None = None  # Of a declared range. They read only the map.

    @property
    def numeric(self) -> bool:
        return self.kind in ("int", "number")

    @property
    def nullable(self) -> bool:
        """Whether the type has an optional form."""
        return self.kind in ("cell", "direction", "enum", "thing", "none")

    def or_none(self, optional: bool = True) -> Type:
        return self._replace(optional=optional and self.nullable)

    def fixed_values(self) -> range | None:
        """The type's values, `none` aside, if they are the same on every map."""
        if self.kind == "bool" or self.values:
            return range(len(self.values) or 2)
        if self.bounds and all(bound.op is Op.CONST for bound in self.bounds):
            return range(self.bounds[0].value, self.bounds[1].value + 1)
        return None

    def plain(self, value: int) -> str | bool | int | float | None:
        """A value as Python data. A cell and a thing stay numbers, since only a map can say more of them."""
        if value == NONE and self.nullable:
            return None
        if self.values:
            return self.values[value]
        if self.kind == "bool":
            return bool(value)
        return value / SCALE if self.kind == "number" else int(value)

    def spelt(self, value: int) -> str:
        """A value as rules and maps write it. A cell and a thing stay numbers here too."""
        if self.kind == "number":
            whole, rest = divmod(abs(value), SCALE)
            return f"{'-' if value < 0 else ''}{whole}.{rest:010}".rstrip("0").rstrip(".")
        plain = self.plain(value)
        return plain if isinstance(plain, str) else str(plain).lower()


BOOL = Type("bool", "bool")
INT = Type("int", "int")
NUMBER = Type("number", "number")
CELL = Type("cell", "cell")
NOTHING = Type("none", "none", optional=True)


class Op(StrEnum):
    """What an expression does. The comments give `ref`, then `args`."""

    CONST = auto()  # the value
    LOCAL = auto()  # Local
    GIVEN = auto()  # Given
    READ = auto()  # Variable; (index?). Its value now.
    LOOKUP = auto()  # Variable; (index?). Its value on the map, before any move.
    ITEM = auto()  # Given list; (position). Undefined outside the list.
    LENGTH = auto()  # Given list
    CALL = auto()  # Function; arguments
    UNDEFINED = auto()
    DEFINED = auto()  # (value). Whether it has a value.

    NOT = auto()
    AND = auto()
    OR = auto()
    IF = auto()  # (condition, then, otherwise)
    EQ = auto()
    LT = auto()
    IN = auto()  # a sorted tuple of values; (value)

    ADD = auto()
    SUB = auto()
    MUL = auto()
    DIV = auto()  # Rounds down. Undefined for a zero divisor, as are MOD and RATIO.
    MOD = auto()
    ABS = auto()
    MIN = auto()
    MAX = auto()
    PRODUCT = auto()  # Of two fixed-point numbers.
    RATIO = auto()
    SQRT = auto()  # Undefined below zero.

    STEP = auto()  # (cell, direction). `none` off the map, or if either is `none`.
    TURN = auto()  # how many directions clockwise; (direction)
    CELL = auto()  # (row, column). `none` off the map.
    ROW = auto()
    COLUMN = auto()
    DOWN = auto()  # (direction). The rows that one step gains.
    ACROSS = auto()
    DIAGONAL = auto()
    DISTANCE = auto()
    CHEBYSHEV = auto()

    # Local; (range, filter, body). An item whose filter is undefined is passed over.
    ALL = auto()  # An undefined body counts as false, here and in ANY.
    ANY = auto()
    SUM = auto()
    LEAST = auto()  # 0 of nothing, like GREATEST.
    GREATEST = auto()
    FIRST = auto()  # Of nothing: `none`, or undefined if the type has no `none`.
    THE = auto()  # Like FIRST, but undefined if several fit.

    # Recursion; (body, *arguments). Whether the arguments are in the least set of cases that holds every case
    # for which the body is true. The body only gains from a larger set, and counts as false where it is
    # undefined. A case that does not fit the parameters' types, `none` included, is never in the set.
    FIXPOINT = auto()
    RECUR = auto()  # (the relation of a FIXPOINT around it, *arguments). Whether they are in its set.

    # The ranges of quantifiers. Their type is that of an item.
    EVERY = auto()
    BETWEEN = auto()  # (low, high)
    RAY = auto()  # (cell, direction). From the next cell to the edge.
    ITEMS = auto()  # Given list


QUANTIFIERS = frozenset({Op.ALL, Op.ANY, Op.SUM, Op.LEAST, Op.GREATEST, Op.FIRST, Op.THE})
BINDERS = QUANTIFIERS | {Op.FIXPOINT}
_GROWING = frozenset({Op.ADD, Op.SUB, Op.MUL, Op.PRODUCT, Op.RATIO, Op.SUM})
# Undefined if an argument is `none`.
NEEDS_VALUES = frozenset({Op.ROW, Op.COLUMN, Op.DOWN, Op.ACROSS, Op.DIAGONAL, Op.DISTANCE, Op.CHEBYSHEV})


Ref: TypeAlias = "int | tuple[int, ...] | Local | Given | Variable | Function | Recursion | None"


class Expr:
    """An immutable expression. Two are equal if they compute the same way, wherever they stand.

    `op` says what kind `ref` is, and the property for that kind gives it with its own type. It is `dynamic` if
    it reads what moves change, and `calculates` if it holds arithmetic, written in the rules, that could overflow.
    """

    __slots__ = ("_hash", "args", "calculates", "depth", "dynamic", "op", "ref", "size", "span", "type")

    def __init__(
        self, op: Op, type: Type, args: tuple[Expr, ...] = (), ref: Ref = None, span: Span | None = None
    ) -> None:
        self.op = op
        self.type = type
        self.args = args
        self.ref = ref
        self.span = span
        self.dynamic: bool = op is Op.READ
        self.calculates: bool = op in _GROWING and span is not None
        self.size: int = 1
        self.depth: int = 1
        for arg in (self.function.body, *args) if op is Op.CALL else args:
            self.dynamic |= arg.dynamic
            self.calculates |= arg.calculates
            self.size += arg.size
            self.depth = max(self.depth, arg.depth + 1)
        self._hash = hash((op, type.name, args, ref))
        if self.depth > MAX_DEPTH + 2:
            raise too_deep(span)
        if self.size > MAX_SIZE:
            hint = "keep the intermediate values in variables or cell fields"
            raise InputError(f"written out, this expression has over {MAX_SIZE:,} parts", span, hint=hint)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Expr)
            and (self._hash, self.op, self.ref, self.args) == (other._hash, other.op, other.ref, other.args)
        )

    def __repr__(self) -> str:
        name = getattr(self.ref, "name", self.ref)
        if self.op in (Op.CONST, Op.LOCAL, Op.GIVEN, Op.READ, Op.LOOKUP, Op.CALL):
            return f"{name}({', '.join(map(repr, self.args))})" if self.args else str(name)
        return f"{self.op}{'' if name is None else [name]}({', '.join(map(repr, self.args))})"

    def __reduce__(self) -> tuple[type[Expr], tuple[object, ...]]:
        return Expr, (self.op, self.type, self.args, self.ref, self.span)  # Hashes differ between processes.

    @property
    def value(self) -> int:
        assert isinstance(self.ref, int)
        return self.ref

    @property
    def options(self) -> tuple[int, ...]:
        assert isinstance(self.ref, tuple) and not isinstance(self.ref, Function | Recursion)
        return self.ref

    @property
    def local(self) -> Local:
        assert isinstance(self.ref, Local)
        return self.ref

    @property
    def given(self) -> Given:
        assert isinstance(self.ref, Given)
        return self.ref

    @property
    def variable(self) -> Variable:
        assert isinstance(self.ref, Variable)
        return self.ref

    @property
    def function(self) -> Function:
        assert isinstance(self.ref, Function)
        return self.ref

    @property
    def recursion(self) -> Recursion:
        assert isinstance(self.ref, Recursion)
        return self.ref

    @property
    def bound_locals(self) -> tuple[Local, ...]:
        """Those that its own operator binds."""
        if self.op is Op.FIXPOINT:
            return self.recursion.relation, *self.recursion.parameters
        return (self.local,) if self.op in QUANTIFIERS else ()

    def with_args(self, args: tuple[Expr, ...]) -> Expr:
        return Expr(self.op, self.type, args, self.ref, self.span)

    def walk(self) -> Iterator[Expr]:
        """This expression and all within it, but not the bodies of the functions that it calls."""
        pending = [self]
        while pending:
            expr = pending.pop()
            yield expr
            pending += reversed(expr.args)

    def walk_with_bodies(self) -> Iterator[Expr]:
        for part in self.walk():
            yield part
            if part.op is Op.CALL:
                yield from part.function.body.walk_with_bodies()

    def has_loop(self) -> bool:
        """Whether it, or a function that it calls, quantifies or recurses."""
        return any(part.op in BINDERS for part in self.walk_with_bodies())

    def loops_or_calls(self) -> bool:
        return any(part.op in BINDERS or part.op is Op.CALL for part in self.walk())

    def rewrite(self, replace: Callable[[Expr], Expr | None]) -> Expr:
        """A copy in which the outermost parts that `replace` has an answer for are replaced."""
        replaced = replace(self)
        if replaced is not None:
            return replaced
        return self.with_args(tuple(arg.rewrite(replace) for arg in self.args)) if self.args else self

    def free_locals(self) -> list[Local]:
        """The locals that it uses and does not bind, in order of appearance."""
        parts = list(self.walk())
        bound = {local for part in parts if part.op in BINDERS for local in part.bound_locals}
        return list(dict.fromkeys(p.local for p in parts if p.op is Op.LOCAL and p.ref not in bound))

    def fixed_locals(self) -> list[Local]:
        """Of a `FIXPOINT`: the locals from outside that its set depends on."""
        return [local for local in self.args[0].free_locals() if local not in self.bound_locals]


def const(value: int, type: Type, span: Span | None = None) -> Expr:
    return Expr(Op.CONST, type, ref=int(value), span=span)


def equals(one: Expr, other: Expr, span: Span | None = None) -> Expr:
    return Expr(Op.EQ, BOOL, (one, other), span=span)


def negated(condition: Expr) -> Expr:
    if condition.op is Op.NOT:
        return condition.args[0]
    return Expr(Op.NOT, BOOL, (condition,), span=condition.span)


def joined(op: Op, conditions: Sequence[Expr], span: Span | None = None) -> Expr:
    """Conditions under `and` or `or`, in order. The tree is balanced, so a long chain is not deep."""
    if len(conditions) == 1:
        return conditions[0]
    half = (len(conditions) + 1) // 2
    sides = (joined(op, conditions[:half], span), joined(op, conditions[half:], span))
    return Expr(op, BOOL, sides, span=span)


def operands(op: Op, chain: Expr) -> list[Expr]:
    """The reverse of `joined`: what stands between the nested uses of an operator, in order."""
    return [part for arg in chain.args for part in operands(op, arg)] if chain.op is op else [chain]


def holds(condition: Expr) -> Expr:
    """The condition, with false where it is undefined."""
    if condition.op is Op.CONST:
        return condition
    return Expr(Op.IF, BOOL, (Expr(Op.DEFINED, BOOL, (condition,)), condition, FALSE), span=condition.span)


def is_holds(expr: Expr) -> bool:
    """Whether `holds` has made it, of the condition that is its second argument."""
    op, args = expr.op, expr.args
    return op is Op.IF and args[0].op is Op.DEFINED and args[1:] == (args[0].args[0], FALSE)


def fixed_items(items: Expr) -> range | None:
    """The values of a quantifier's range, if they are the same on every map."""
    if items.op is Op.BETWEEN:
        return INT._replace(bounds=(items.args[0], items.args[1])).fixed_values()
    return items.type.fixed_values() if items.op is Op.EVERY else None


def too_deep(span: Span | None) -> InputError:
    hint = (
        "each bracket, operator, call, `if` and `elif` is a level; keep inner values in variables or fields"
    )
    return InputError(f"the rules are nested more than {MAX_DEPTH} deep", span, hint=hint)


def too_large(span: Span | None, type: Type, value: int, verb: str = "it is", hint: str = "") -> InputError:
    """For a value past `LARGEST`."""
    noun, unit = ("a fractional number", SCALE) if type.kind == "number" else ("a whole number", 1)
    label = f"{verb} {value // unit:,}, and {noun} goes up to {LARGEST // unit:,}"
    return InputError("this value is too large", span, label, hint or "use smaller units, or divide sooner")


TRUE = const(1, BOOL)
FALSE = const(0, BOOL)


@dataclass(eq=False, repr=False)
class Symbol:
    """A declared name. Symbols compare by identity."""

    name: str
    type: Type
    span: Span | None = None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name})"


class Local(Symbol):
    """A `let`, a parameter, a quantifier's item or `this`."""

    def use(self, span: Span | None = None) -> Expr:
        return Expr(Op.LOCAL, self.type, ref=self, span=span)


@dataclass(eq=False, repr=False, kw_only=True)
class Given(Symbol):
    """A value that the map fixes. `role` is size, place, param, let or letter."""

    role: str = "place"
    is_list: bool = False  # Then `type` is that of an item.
    default: tuple[Expr, ...] | None = None  # One expression, or one for each item.
    letter: str = ""  # In the role `letter`, as in `car("A")`: the character that draws this thing.

    def use(self, span: Span | None = None) -> Expr:
        """Its value, or for a list the range of its items."""
        return Expr(Op.ITEMS if self.is_list else Op.GIVEN, self.type, ref=self, span=span)


@dataclass(eq=False, repr=False, kw_only=True)
class Variable(Symbol):
    """A `var`, a cell field or a thing's attribute. One that never changes is a table."""

    index: Type | None = None
    changes: bool = False
    derived: bool = False  # Computed from the map, which cannot set it.
    hidden: bool = False  # Kept by the language for itself. Users never see it.
    is_local: bool = False  # A `var` in a block: it has no index, is in no state, and is assigned first.
    required: bool = False  # The map must give it.
    initial: Expr | None = None
    this: Local | None = None  # The index, as `initial` names it.
    reason: str | None = None  # What it means if `initial` is undefined.
    domain: object = None  # The rules that declare it. A state keeps them alive, and is pickled with them.

    @property
    def is_field(self) -> bool:
        return self.index is not None and self.index.kind == "cell"

    def read(self, index: Expr | None = None, span: Span | None = None) -> Expr:
        return Expr(Op.READ if self.changes else Op.LOOKUP, self.type, (index,) if index else (), self, span)


class Function(NamedTuple):
    """In a `CALL`, the body reads nothing but its parameters and the map."""

    name: str
    parameters: tuple[Local, ...]
    body: Expr


class Recursion(NamedTuple):
    """What a `FIXPOINT` binds. The function's parameters that never change are not among its own."""

    name: str
    relation: Local  # Stands for the set, as the first argument of a `RECUR`.
    parameters: tuple[Local, ...]  # Each has finitely many values.


class IndexedLet(NamedTuple):
    """`let NAME[INDEX] = ...`: a function of the map that is used like a variable."""

    keys: Type
    function: Function


Meaning: TypeAlias = Type | Expr | Given | Variable | Function | IndexedLet | Local


class Let(NamedTuple):
    local: Local
    value: Expr
    span: Span


class Assign(NamedTuple):
    variable: Variable
    at: Expr | None
    value: Expr
    span: Span


class Require(NamedTuple):
    condition: Expr
    reason: str | None
    span: Span


class If(NamedTuple):
    condition: Expr
    then: Block
    otherwise: Block
    span: Span


class For(NamedTuple):
    """The range is worked out once, and the filter as each item's turn comes. If undefined, it is false."""

    local: Local
    items: Expr
    where: Expr
    body: Block
    span: Span


class While(NamedTuple):
    """It never ends if the state and the local variables at its head repeat. The move then does not apply."""

    condition: Expr
    body: Block
    span: Span


class Together(NamedTuple):
    """Writes to the `variables` wait until the body ends, so all of it reads them as they were before.

    Two different values for one place refuse the move. It holds no other `Together`, and no `MovePiece`.
    """

    variables: tuple[Variable, ...]  # All that the body assigns, but for local ones.
    body: Block
    span: Span


class MovePiece(NamedTuple):
    """Runs its body. The rest says what that does: it moves a piece a step in a direction, or to a target."""

    subject: Expr
    direction: Expr | None
    target: Expr | None
    body: Block
    span: Span


class Cost(NamedTuple):
    """Sets the move's cost, or adds to it. The value is in the domain's `cost_unit`."""

    value: Expr
    adds: bool
    span: Span


class Lose(NamedTuple):
    reason: str | None
    span: Span


Statement: TypeAlias = Let | Assign | Require | If | For | While | Together | MovePiece | Cost | Lose
Block: TypeAlias = tuple[Statement, ...]


def blocks_of(statement: Statement) -> tuple[Block, ...]:
    if isinstance(statement, If):
        return statement.then, statement.otherwise
    return (statement.body,) if isinstance(statement, For | While | Together | MovePiece) else ()


def statements_in(block: Block) -> Iterator[Statement]:
    """A block's statements, inner blocks included."""
    for statement in block:
        yield statement
        for inner in blocks_of(statement):
            yield from statements_in(inner)


def with_blocks(statement: Statement, change: Callable[[Block], Block]) -> Statement:
    """The statement with each of its own blocks changed."""
    if isinstance(statement, If):
        return statement._replace(then=change(statement.then), otherwise=change(statement.otherwise))
    if isinstance(statement, For | While | Together | MovePiece):
        return statement._replace(body=change(statement.body))
    return statement


def rewritten(block: Block, replace: Callable[[Expr], Expr | None]) -> Block:
    """A block with `Expr.rewrite` done to each of its expressions, inner blocks included."""

    def own(statement: Statement) -> Statement:
        parts = {name: e.rewrite(replace) for name, e in statement._asdict().items() if isinstance(e, Expr)}
        return statement._replace(**parts)  # type: ignore[arg-type]

    return tuple(with_blocks(own(statement), lambda inner: rewritten(inner, replace)) for statement in block)


def local_variables(block: Block) -> list[Variable]:
    """Those that a block assigns."""
    assigned = (statement.variable for statement in statements_in(block) if isinstance(statement, Assign))
    return list(dict.fromkeys(variable for variable in assigned if variable.is_local))


def expressions_in(block: Block) -> Iterator[Expr]:
    """The expressions that a block's statements hold, inner blocks included."""
    return (part for statement in statements_in(block) for part in statement if isinstance(part, Expr))
