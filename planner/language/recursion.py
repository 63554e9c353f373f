"""A function that calls itself, as the least fixpoint of its body."""

from planner.language.constructors import ZERO, exists, whole
from planner.language.diagnostics import InputError
from planner.language.tree import BOOL, INT, Expr, Function, Local, Op, Recursion, Type, joined, operands
from planner.language.typing_rules import ONLY_TRUTH_VALUES, fits, substituted

_ALWAYS_DEFINED = frozenset({Op.RECUR, Op.LOCAL, Op.CONST, Op.GIVEN, Op.STEP, Op.TURN})


def placeholder(name: str, relation: Local, parameters: tuple[Local, ...]) -> Function:
    """What a function's name means inside its own body."""
    return Function(name, parameters, Expr(Op.RECUR, BOOL, tuple(x.use() for x in (relation, *parameters))))


def least_fixpoint(function: Function, relation: Local, types: list[Type]) -> Function:
    """The function, with the calls of its placeholder tied up. `types` are its parameters', as declared."""
    name, parameters, body = function
    calls = [part for part in body.walk() if _is_call(part, relation)]
    if not calls:
        return function
    if body.type.kind != "bool":
        raise InputError(
            f"`{name}` is recursive, but gives no truth value", body.span, hint=ONLY_TRUTH_VALUES
        )
    body = _monotone(body, relation)
    # A parameter that every call passes on unchanged does not multiply the cases.
    changing = [n for n, p in enumerate(parameters) if any(call.args[1 + n] != p.use() for call in calls)]
    own = {parameters[n]: Local(parameters[n].name, types[n], parameters[n].span) for n in changing}
    for local in own.values():
        if local.type.numeric and not local.type.bounds:
            title = f"`{local.name}` changes as `{name}` calls itself, so its values must be limited"
            raise InputError(title, local.span, hint=f"give it a range, as in `{local.name}: 0..9`")

    def narrowed(part: Expr) -> Expr | None:
        return (
            part.with_args((part.args[0], *(part.args[1 + n] for n in changing))) if part in calls else None
        )

    body = substituted(body.rewrite(narrowed), {old: new.use() for old, new in own.items()})
    # The ends of a range are written into the body, so that what reads the tree sees what they depend on.
    in_range = [fits(local.use(), local.type) for local in own.values() if local.type.bounds]
    args = (joined(Op.AND, [*in_range, body]), *(parameter.use() for parameter in own))
    recursion = Recursion(name, relation, tuple(own.values()))
    return function._replace(body=Expr(Op.FIXPOINT, BOOL, args, recursion, body.span))


def _is_call(expr: Expr, relation: Local) -> bool:
    return expr.op is Op.RECUR and expr.args[0].ref is relation


def _monotone(expr: Expr, relation: Local) -> Expr:
    """The condition in a form that stays true when the function holds in more cases, or else an error."""
    if relation not in expr.free_locals():
        return expr
    if expr.op is Op.OR:
        *earlier, last = (_monotone(part, relation) for part in operands(Op.OR, expr))
        earlier = [_or_false(part) if relation in part.free_locals() else part for part in earlier]
        return joined(Op.OR, [*earlier, last], expr.span)
    positive = {Op.AND: (0, 1), Op.IF: (1, 2), Op.ANY: (1, 2), Op.ALL: (2,), Op.FIXPOINT: (0,)}.get(
        expr.op, ()
    )
    for position, arg in enumerate(expr.args):
        call = next((part for part in arg.walk() if _is_call(part, relation)), None)
        if call and position not in positive:
            raise _not_monotone(relation.name, call, expr)
    if expr.op is Op.RECUR:
        return expr
    return expr.with_args(tuple(_monotone(arg, relation) for arg in expr.args))


def _or_false(condition: Expr) -> Expr:
    """False where it is undefined. Otherwise a call that came true could make the whole `or` undefined."""
    is_total = condition.op in (Op.ANY, Op.ALL) and condition.args[0].op is Op.EVERY
    if is_total or all(part.op in _ALWAYS_DEFINED for part in condition.walk()):
        return condition
    return exists(Local("once", INT), whole(Op.BETWEEN, ZERO, ZERO), condition, condition.span)


def _not_monotone(name: str, call: Expr, around: Expr) -> InputError:
    places = {Op.IF: "the condition of an `if`", Op.ALL: "the filter of an `all`"}
    place = "a `not`" if around.op is Op.NOT and around.args[0].type.kind == "bool" else places.get(around.op)
    if around.op is Op.NOT and around.args[0].op in (Op.EQ, Op.LT):
        place = None
    label = f"this call is inside {place or 'a comparison, a count or an argument'}, so it could undo itself"
    hint = "a function may call itself through `and`, `or`, `any`, the condition of `all`, and either side of an `if`"
    return InputError(f"`{name}` may have no least fixpoint", call.span, label, hint)
