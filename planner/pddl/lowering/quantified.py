"""What a quantifier reads. That decides whether it becomes a static table or a loop."""

from collections.abc import Iterator

from planner.language.tree import BINDERS, QUANTIFIERS, Expr, Local, Op

_JUMPS = frozenset({Op.NOT, Op.AND, Op.OR, Op.IF, Op.DEFINED})


def outside_parts(quantifier: Expr) -> Iterator[tuple[Expr, bool]]:
    """The outermost parts that need more than the map, and whether each is the same for every item."""
    items = {local for part in quantifier.walk() for local in part.bound_locals}
    pending = list(reversed(quantifier.args))
    while pending:
        part = pending.pop()
        is_input = part.op is Op.LOCAL or (part.op in BINDERS and part.dynamic)
        if part.op is Op.READ or (is_input and items.isdisjoint(part.free_locals())):
            yield part, items.isdisjoint(part.free_locals())
        else:
            pending += reversed(part.args)


def needs_loop(expr: Expr) -> bool:
    """Whether it is a quantifier or a recursion that cannot be a table over a few straight-line inputs."""
    parts = outside_parts(expr) if expr.op in BINDERS else ()
    return not all(same and _is_straight(part) for part, same in parts)


def branches(expr: Expr) -> bool:
    """Whether an expression's outermost operation takes control flow."""
    return expr.op in _JUMPS or needs_loop(expr)


def _is_straight(expr: Expr) -> bool:
    return not branches(expr) and (expr.op in BINDERS or all(map(_is_straight, expr.args)))


def substituted(expr: Expr, local: Local, value: Expr) -> Expr:
    def replace(part: Expr) -> Expr | None:
        if part.op in QUANTIFIERS and part.ref is local:  # A call within its own argument binds it anew.
            return part.with_args((substituted(part.args[0], local, value), *part.args[1:]))
        return value if part.op is Op.LOCAL and part.ref is local else None

    return expr.rewrite(replace)
