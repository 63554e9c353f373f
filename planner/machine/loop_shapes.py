"""What the form of a loop tells: that a `while` only asks what its `for` does, or that a filter needs a flag."""

from planner.language.tree import FALSE, Expr, For, Op, Variable, While
from planner.machine.functions import conjunction, conjuncts


def leading_for(loop: While) -> For | None:
    """The `for` in `while any x: test` followed by `for x where test`, which has an item just if the `any` holds."""
    test, first = loop.condition, loop.body[0] if loop.body else None
    if test.op is not Op.ANY or test.args[0].op is not Op.EVERY or not isinstance(first, For):
        return None
    asked = conjunction([*conjuncts(test.args[1]), *conjuncts(test.args[2])])
    names: dict[object, object] = {test.local: first.local}
    is_same = _are_alike(test.args[0], first.items, names)
    return first if is_same and _are_alike(asked, conjunction(conjuncts(first.where)), names) else None


def _are_alike(one: Expr, other: Expr, names: dict[object, object]) -> bool:
    """Equal but for the names of the items. `names` has those of `other`, by those of `one`."""
    if one.op is not other.op or one.type != other.type or len(one.args) != len(other.args):
        return False
    if len(one.bound_locals) != len(other.bound_locals):
        return False
    if one.bound_locals:
        pairs = list(zip(one.bound_locals, other.bound_locals, strict=True))
        if any(own.type != others.type for own, others in pairs):
            return False
        names = {**names, **dict(pairs)}
    elif names.get(one.ref, one.ref) != other.ref:
        return False
    return all(_are_alike(*args, names) for args in zip(one.args, other.args, strict=True))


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
