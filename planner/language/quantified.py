"""What a quantifier reads. In an action, that decides whether it can be lowered, and how."""

from collections.abc import Iterator

from planner.language.tree import INT, QUANTIFIERS, Expr, Op


def outside_parts(quantifier: Expr) -> Iterator[tuple[Expr, bool]]:
    """The outermost parts that need more than the map, and whether each is the same for every item."""
    items = {part.local for part in quantifier.walk() if part.op in QUANTIFIERS}
    pending = list(reversed(quantifier.args))
    while pending:
        part = pending.pop()
        if part.op is Op.READ:
            yield part, items.isdisjoint(part.free_locals())
        elif (part.op is Op.LOCAL and part.local not in items) or (
            part.op in QUANTIFIERS and part.dynamic and items.isdisjoint(part.free_locals())
        ):
            yield part, True
        else:
            pending += reversed(part.args)


def changing_read(quantifier: Expr) -> Expr | None:
    """A part of a quantifier that reads a different variable for each item, if it has one."""
    return next((part for part, same in outside_parts(quantifier) if not same), None)


def fixed_items(items: Expr) -> range | None:
    """The values of a quantifier's range, if they are the same on every map."""
    if items.op is Op.BETWEEN:
        return INT._replace(bounds=(items.args[0], items.args[1])).fixed_values()
    return items.type.fixed_values() if items.op is Op.EVERY else None
