"""What can be said of one term without a map: whether it may lack a value, and its simplest form."""

from functools import lru_cache

from planner.language.tree import BOOL, NEEDS_VALUES, NONE, QUANTIFIERS, Expr, Op, const
from planner.pddl.lowering.constructors import equal, is_none, less
from planner.pddl.lowering.path import Path

_PARTIAL = frozenset({Op.ITEM, Op.DIV, Op.MOD, Op.RATIO, Op.SQRT, Op.THE, Op.UNDEFINED})
_FOLDED = {Op.ADD: int.__add__, Op.SUB: int.__sub__, Op.MUL: int.__mul__, Op.MIN: min, Op.MAX: max}


def may_fail(term: Expr) -> bool:
    """Whether a term can be undefined although its arguments are not."""
    op, last = term.op, term.args[-1] if term.args else term
    if op is Op.CALL:
        return _body_may_fail(term.function.body)
    if op in (Op.DIV, Op.MOD, Op.RATIO, Op.SQRT) and last.op is Op.CONST:
        return last.value <= 0
    if op in NEEDS_VALUES or (op is Op.LOOKUP and term.variable.index and not term.variable.index.bounds):
        return any(arg.type.optional for arg in term.args)
    if op is Op.FIRST:
        return not term.type.nullable
    return op in _PARTIAL or (op is Op.LOOKUP and bool(term.args))


@lru_cache(maxsize=1024)
def _body_may_fail(expr: Expr) -> bool:
    forgiving = expr.op in (Op.ALL, Op.ANY, Op.FIRST)
    parts = expr.args[:1] if forgiving else expr.args[::2] if expr.op in QUANTIFIERS else expr.args
    return may_fail(expr) or any(map(_body_may_fail, parts))


def simplified(term: Expr, path: Path) -> Expr:
    op, args = term.op, term.args
    if op is Op.EQ:
        return equal(*args)
    if op is Op.LT:
        return less(*args)
    if op is Op.ADD and args[0].op is Op.CONST and args[0].value == 0 and args[1].type.kind == term.type.kind:
        return args[1]
    if op is Op.TURN and args[0].op is Op.TURN:
        steps = (term.value + args[0].value) % len(term.type.values)
        return Expr(Op.TURN, args[0].type, args[0].args, steps) if steps else args[0].args[0]
    if op is Op.STEP and args[0].op is Op.STEP and path.knows(is_none(args[0])) is False:
        origin, out = args[0].args
        if args[1] == Expr(Op.TURN, out.type, (out,), len(out.type.values) // 2):
            return origin
    if args and all(arg.op is Op.CONST for arg in args):
        if op is Op.IN:
            return const(args[0].ref in term.options, BOOL)
        if op is Op.TURN and args[0].ref != NONE:
            return const((args[0].value + term.value) % len(term.type.values), args[0].type)
        if op in _FOLDED:
            value = _FOLDED[op](args[0].value, args[1].value)  # type: ignore[operator]
            return const(value, term.type)
    return Expr(op, args[0].type, args, term.ref) if op is Op.TURN else term
