"""Which types go together, and the operators and built-in functions that follow from that."""

from planner.language.constructors import is_none, none_of, stepped, whole
from planner.language.diagnostics import InputError, Span
from planner.language.tree import (
    BOOL,
    CELL,
    INT,
    LARGEST,
    NUMBER,
    QUANTIFIERS,
    SCALE,
    Expr,
    Function,
    Local,
    Op,
    Recursion,
    Type,
    const,
    equals,
    joined,
    negated,
    too_large,
)

_WORDS = {
    "bool": "true or false",
    "int": "a whole number",
    "number": "a fractional number",
    "none": "`none`",
}
_ARITHMETIC = {"+": Op.ADD, "-": Op.SUB, "*": Op.MUL, "//": Op.DIV, "%": Op.MOD}
ONLY_TRUTH_VALUES = "a function that calls itself can only be true or false; to count, use a loop and a `var`"
BUILT_INS = {
    "left": "left(direction)",
    "right": "right(direction)",
    "opposite": "opposite(direction)",
    "diagonal": "diagonal(direction)",
    "inside": "inside(cell)",
    "distance": "distance(cell, cell)",
    "chebyshev": "chebyshev(cell, cell)",
    "cell": "cell(row, column)",
    "abs": "abs(x)",
    "min": "min(x, y)",
    "max": "max(x, y)",
    "sqrt": "sqrt(x)",
}


def described(type: Type) -> str:
    return _WORDS.get(type.kind) or f"{'an' if type.name[0] in 'aeiou' else 'a'} {type.name}"


def converted(expr: Expr, wanted: Type, hint: str = "") -> Expr:
    """The expression as a value of the wanted type. Ranges and `none` are checked when it runs."""
    have = expr.type
    if (have.kind, have.name) == (wanted.kind, wanted.name):
        return expr
    if have.kind == "none" and wanted.nullable:
        return none_of(wanted, expr.span)
    if wanted.kind == "bool" and (occupied := _occupancy(expr)):
        return occupied
    if have.kind == "int" and wanted.kind == "number":
        if expr.op is Op.CONST:
            if abs(expr.value * SCALE) > LARGEST:
                raise too_large(expr.span, NUMBER, expr.value * SCALE)
            return const(expr.value * SCALE, NUMBER, expr.span)
        return Expr(Op.MUL, NUMBER, (expr, const(SCALE, NUMBER)), span=expr.span)
    title = f"expected {described(wanted)}, but this is {described(have)}"
    hint = ONLY_TRUTH_VALUES if Op.RECUR in (expr.op, *(arg.op for arg in expr.args)) else hint
    raise InputError(title, expr.span, hint=hint or _conversion_hint(have, wanted))


def _occupancy(expr: Expr) -> Expr | None:
    """For `c.car`, whether there is any. That reads one bit, where finding which would read every piece."""
    if expr.op is not Op.IF or expr.args[1].op is not Op.THE or expr.args[1].local.span:
        return None  # Only the `the` of `pieces.occupant` has an item that stands nowhere in the rules.
    test = expr.args[0]
    return test if test.op in (Op.READ, Op.LOOKUP) and test.variable.hidden else None


def _conversion_hint(have: Type, wanted: Type) -> str:
    if wanted.kind == "bool":
        if have.kind == "enum":
            return f"compare it with a value, as in `... == {have.values[0]}`"
        return "compare it, as in `... > 0`" if have.numeric else "compare it, as in `... != none`"
    if wanted.values:
        return f"the values of {wanted.name} are {', '.join(wanted.values)}"
    if (have.kind, wanted.kind) == ("number", "int"):
        return "only costs can be fractional; `//` divides whole numbers"
    if (have.kind, wanted.kind) == ("direction", "cell"):
        return "the cell in a direction is `here + direction`"
    if (have.kind, wanted.kind) == ("thing", "cell"):
        return "name its cell, as in `v.at`, or a piece's cells, as in `c in v.cells`"
    if have.kind == "direction" and wanted.numeric:
        return (
            "a direction is counted only after a cell, as in `c + 2 * d`; `d.row` and `d.column` are numbers"
        )
    if have.kind == "bool" and wanted.numeric:
        return "write `1 if ... else 0` to count it"
    return ""


def unified(left: Expr, right: Expr) -> tuple[Expr, Expr]:
    """Two expressions brought to one type."""
    kinds = left.type.kind, right.type.kind
    if "bool" in kinds:
        left, right = _occupancy(left) or left, _occupancy(right) or right
    if left.op is Op.RECUR or left.type.kind == "none" or kinds == ("int", "number"):
        return converted(left, right.type), right
    return left, converted(right, left.type)


def plain(type: Type, optional: bool = False) -> Type:
    """The type of a computed value, which no declared range limits."""
    return type._replace(bounds=None).or_none(optional)


def widest(types: list[Type]) -> Type:
    """The type of a list that holds a value of each."""
    chosen = max(types, key=lambda type: (type.kind != "none", type.kind == "number"))
    return plain(chosen, any(type.optional for type in types))


def numeric(expr: Expr) -> Expr:
    return expr if expr.type.numeric else converted(expr, INT)


def compared(operator: str, left: Expr, right: Expr, span: Span) -> Expr:
    left, right = unified(left, right)
    for piece, other in ((left, right), (right, left)):
        if operator in ("==", "!=") and other.op is Op.CONST and (occupied := _occupancy(piece)):
            return occupied if operator == "!=" else negated(occupied)
    if operator in (">", "<="):
        left, right = right, left
    test = Expr(Op.EQ if operator in ("==", "!=") else Op.LT, BOOL, (left, right), span=span)
    return negated(test) if operator in ("!=", "<=", ">=") else test


def turned(direction: Expr, steps: int, span: Span | None) -> Expr:
    return Expr(Op.TURN, direction.type, (direction,), steps % len(direction.type.values), span)


def opposite(direction: Expr, span: Span | None) -> Expr:
    return turned(direction, len(direction.type.values) // 2, span)


def stepped_times(cell: Expr, times: Expr, direction: Expr, span: Span) -> Expr:
    """`cell + times * direction`. Like one step, it is `none` off the map, or if either is `none`."""

    def coordinate(start: Op, gain: Op) -> Expr:
        gained = whole(Op.MUL, times, whole(gain, direction, span=span), span=span)
        return whole(Op.ADD, whole(start, cell, span=span), gained, span=span)

    type = CELL.or_none()
    reached = Expr(Op.CELL, type, (coordinate(Op.ROW, Op.DOWN), coordinate(Op.COLUMN, Op.ACROSS)), span=span)
    missing = [is_none(part) for part in (cell, direction) if part.type.optional]
    if not missing:
        return reached
    return Expr(Op.IF, type, (joined(Op.OR, missing), none_of(CELL), reached), span=span)


def fits(value: Expr, type: Type) -> Expr:
    """Whether a value is in a type's range, and not a `none` that it lacks. Undefined if the value is."""
    if type.bounds:
        low, high = type.bounds
        outside = [Expr(Op.LT, BOOL, (value, low)), Expr(Op.LT, BOOL, (high, value))]
        return negated(joined(Op.OR, outside))
    if type.nullable and not type.optional:
        return negated(is_none(value))
    return equals(value, value)


def applied(function: Function, args: tuple[Expr, ...], span: Span | None) -> Expr:
    """A call, or the body written out if it reads what changes."""
    if not function.body.dynamic and not is_unfinished(function):
        return Expr(Op.CALL, function.body.type, args, function, span)
    body = substituted(function.body, dict(zip(function.parameters, args, strict=True)))
    return Expr(body.op, body.type, body.args, body.ref, span)


def is_unfinished(function: Function) -> bool:
    """Whether it calls a function whose own body is still being checked."""
    return not set(function.body.free_locals()) <= set(function.parameters)


def substituted(body: Expr, values: dict[Local, Expr]) -> Expr:
    """An expression with values written in for locals. Its items are renamed, so that calls can nest."""
    if body.op is Op.LOCAL:
        return values.get(body.local, body)
    ref = body.ref
    if body.op in QUANTIFIERS:
        ref = Local(body.local.name, body.local.type, body.local.span)
        values = {**values, body.local: ref.use()}
    elif body.op is Op.FIXPOINT:
        renamed = {local: Local(local.name, local.type, local.span) for local in body.bound_locals}
        relation, *parameters = renamed.values()
        ref = Recursion(relation.name, relation, tuple(parameters))
        values = {**values, **{old: new.use() for old, new in renamed.items()}}
    return Expr(body.op, body.type, tuple(substituted(arg, values) for arg in body.args), ref, body.span)


def calculated(operator: str, left: Expr, right: Expr, direction: Type, span: Span) -> Expr:
    if left.type.kind == "cell" and operator in ("+", "-"):
        right = converted(right, direction, "a cell plus a direction is the next cell, as in `here + north`")
        return stepped(left, right if operator == "+" else opposite(right, span), span)
    left, right = numeric(left), numeric(right)
    kinds = {left.type.kind, right.type.kind}
    if operator == "/":
        return Expr(Op.RATIO, NUMBER, unified(left, right), span=span)
    if operator == "*" and "number" in kinds:
        return Expr(Op.MUL if "int" in kinds else Op.PRODUCT, NUMBER, (left, right), span=span)
    if operator in ("//", "%"):
        left, right = converted(left, INT), converted(right, INT)
    left, right = unified(left, right)
    return Expr(_ARITHMETIC[operator], plain(left.type), (left, right), span=span)


def _steps_on_hexagons(one: Expr, other: Expr, span: Span) -> Expr:
    """A step gains a row and a column, or two columns."""
    cells = Local("one", CELL.or_none()), Local("other", CELL.or_none())
    ends = tuple(cell.use() for cell in cells)
    rows = whole(Op.SUB, *(whole(Op.ROW, end, span=span) for end in ends))
    half = whole(Op.DIV, whole(Op.DISTANCE, *ends, span=span), const(2, INT))
    steps = whole(Op.MAX, whole(Op.ABS, rows), half)
    return applied(Function("distance", cells, steps), (one, other), span)


def wrong_number(name: str, usage: str, span: Span) -> InputError:
    return InputError(f"`{name}` is given the wrong number of values", span, hint=f"write `{usage}`")


def built_in(name: str, args: list[Expr], direction: Type, span: Span) -> Expr:
    if len(args) != BUILT_INS[name].count(",") + 1:
        raise wrong_number(name, BUILT_INS[name], span)
    match name:
        case "left" | "right":
            return turned(converted(args[0], direction), -1 if name == "left" else 1, span)
        case "opposite":
            return opposite(converted(args[0], direction), span)
        case "diagonal":
            return Expr(Op.DIAGONAL, BOOL, (converted(args[0], direction),), span=span)
        case "inside":
            return compared("!=", converted(args[0], CELL), none_of(CELL), span)
        case "distance" | "chebyshev" if len(direction.values) == 6:
            return _steps_on_hexagons(converted(args[0], CELL), converted(args[1], CELL), span)
        case "distance" | "chebyshev":
            return Expr(Op(name), INT, tuple(converted(arg, CELL) for arg in args), span=span)
        case "cell":
            return Expr(Op.CELL, CELL.or_none(), tuple(converted(arg, INT) for arg in args), span=span)
        case "sqrt":
            return Expr(Op.SQRT, NUMBER, (converted(args[0], NUMBER),), span=span)
        case "abs":
            return Expr(Op.ABS, plain(numeric(args[0]).type), (args[0],), span=span)
    pair = unified(numeric(args[0]), numeric(args[1]))
    return Expr(Op(name), plain(pair[0].type), pair, span=span)
