"""What is known of a quantifier's range before any map is read."""

from planner.language.tree import INT, Expr, Op


def fixed_items(items: Expr) -> range | None:
    """The values of a quantifier's range, if they are the same on every map."""
    if items.op is Op.BETWEEN:
        return INT._replace(bounds=(items.args[0], items.args[1])).fixed_values()
    return items.type.fixed_values() if items.op is Op.EVERY else None
