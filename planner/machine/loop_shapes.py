"""What the form of a loop tells: that a `while` only asks what its `for` does, or that a filter needs a flag."""

from planner.language.tree import FALSE, Expr, For, Op, Together, Variable, While
from planner.machine.functions import are_alike, conjunction, conjuncts


def leading_for(loop: While) -> For | None:
    """The `for` in `while any x: test` followed by `for x where test`, which has an item just if the `any` holds."""
    test, first = loop.condition, loop.body[0] if loop.body else None
    if isinstance(first, Together) and len(first.body) == 1:
        first = first.body[0]
    if test.op is not Op.ANY or test.args[0].op is not Op.EVERY or not isinstance(first, For):
        return None
    asked = conjunction([*conjuncts(test.args[1]), *conjuncts(test.args[2])])
    names: dict[object, object] = {test.local: first.local}
    is_same = are_alike(test.args[0], first.items, names)
    return first if is_same and are_alike(asked, conjunction(conjuncts(first.where)), names) else None


def needed_flags(test: Expr) -> list[Variable]:
    """The truth-valued fields and attributes that hold somewhere, whenever a test does."""
    op, args = test.op, test.args
    if op is Op.READ and args and test.type.kind == "bool":
        return [test.variable]
    if op in (Op.AND, Op.ANY):
        return list(dict.fromkeys(flag for arg in args[-2:] for flag in needed_flags(arg)))
    if op is Op.IF and args[2] == FALSE:
        return needed_flags(args[1])
    if op is Op.OR:
        one, other = map(needed_flags, args)
        return [flag for flag in one if flag in other]
    return []
