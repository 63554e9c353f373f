"""What the form of a loop tells: that a `while` only asks what its `for` does, or what a filter needs."""

from planner.language.constructors import exists, values_of, whole
from planner.language.tree import (
    BOOL,
    FALSE,
    INT,
    TRUE,
    Expr,
    For,
    Local,
    Op,
    Together,
    Variable,
    While,
    const,
    holds,
    is_holds,
    joined,
    negated,
)
from planner.language.typing_rules import substituted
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


def coordinate_bounds(item: Local, test: Expr) -> list[Expr]:
    """The bounds on a cell's column and row that follow from a test such as `distance(c, here) <= 2`."""
    op, args = test.op, test.args
    if op is Op.CALL and not test.has_loop():
        body = substituted(test.function.body, dict(zip(test.function.parameters, args, strict=True)))
        return [bound for part in conjuncts(body) for bound in coordinate_bounds(item, part)]
    if op is Op.NOT and args[0].op is Op.LT:
        return _within(item, args[0].args[1], args[0].args[0])
    if op is Op.IN:
        return _within(item, args[0], const(max(test.options, default=0), INT))
    if op is Op.EQ:
        return _within(item, *args) or _within(item, *reversed(args))
    return _within(item, *args) if op is Op.LT else []


def _within(item: Local, length: Expr, most: Expr) -> list[Expr]:
    """What follows if a distance from the item is no more than some number."""
    op, args, own = length.op, length.args, item.use()
    if item in most.free_locals():
        return []
    if op is Op.MAX or (op is Op.ADD and all(side.op is Op.ABS for side in args)):
        return [bound for side in args for bound in _within(item, side, most)]
    pairs = []
    if op in (Op.DISTANCE, Op.CHEBYSHEV):
        pairs = [[whole(axis, side) for side in args] for axis in (Op.COLUMN, Op.ROW)]
    elif op is Op.ABS and args[0].op is Op.SUB:
        pairs = [list(args[0].args)]
    bounds = []
    for coordinate, centre in (order for pair in pairs for order in (pair, pair[::-1])):
        if coordinate in (whole(Op.COLUMN, own), whole(Op.ROW, own)) and item not in centre.free_locals():
            bounds.append(negated(Expr(Op.LT, BOOL, (coordinate, whole(Op.SUB, centre, most)))))
            bounds.append(negated(Expr(Op.LT, BOOL, (whole(Op.ADD, centre, most), coordinate))))
    return bounds


def without_recursion(test: Expr) -> Expr:
    """A test that is true whenever this one is, with no recursion but inside functions of the map."""
    if not _is_recursive(test):
        return test
    op, args = test.op, test.args
    if op is Op.FIXPOINT and not any(map(_is_recursive, args[1:])):
        arguments = dict(zip(test.recursion.parameters, args[1:], strict=True))
        return substituted(without_recursion(args[0]), arguments)
    if is_holds(test):
        return without_recursion(args[1])
    if op is Op.AND:
        return conjunction([part for part in map(without_recursion, args) if part != TRUE])
    if op is Op.OR and TRUE not in (sides := tuple(map(without_recursion, args))):
        return test.with_args((holds(sides[0]), sides[1]))
    if op is Op.ANY and not _is_recursive(args[0]):
        body = without_recursion(conjunction([*conjuncts(args[1]), args[2]]))
        return TRUE if body == TRUE else test.with_args((args[0], TRUE, body))
    return TRUE


def is_recursion_over(item: Local, test: Expr) -> bool:
    """Whether a test asks one set of cells or things like the item, whose function has no recursion within it."""
    if test.op is not Op.FIXPOINT or item.type.kind not in ("cell", "thing") or item in test.fixed_locals():
        return False
    is_nested = any(part.op is Op.FIXPOINT for part in test.args[0].walk_with_bodies())
    return [parameter.type for parameter in test.recursion.parameters] == [item.type] and not is_nested


def has_base_case(fixpoint: Expr) -> Expr:
    """A test without recursion that is true if a recursive function of one item holds of any."""
    relation, item = fixpoint.recursion.relation, fixpoint.recursion.parameters[0]

    def base(test: Expr) -> Expr:
        """True whenever the test is, while the function holds of nothing."""
        if relation not in test.free_locals():
            return test
        if test.op is Op.OR:
            ways = [way for way in map(base, test.args) if way != FALSE] or [FALSE]
            return TRUE if TRUE in ways else joined(Op.OR, [*map(holds, ways[:-1]), ways[-1]])
        if test.op is Op.AND:
            sides = list(map(base, test.args))
            return FALSE if FALSE in sides else conjunction([side for side in sides if side != TRUE])
        if test.op is Op.ANY and relation not in test.args[0].free_locals():
            where, body = map(base, test.args[1:])
            return FALSE if FALSE in (where, body) else test.with_args((test.args[0], where, body))
        return FALSE if test.op is Op.RECUR and test.args[0].ref is relation else TRUE

    test = base(fixpoint.args[0])
    return TRUE if test == TRUE else substituted(exists(item, values_of(item.type), test), {})


def _is_recursive(expr: Expr) -> bool:
    return any(part.op in (Op.FIXPOINT, Op.RECUR) for part in expr.walk())
