"""Finds what an item needs for a round of a `for` to do anything, so that an `if` serves as well as a `where`."""

from contextlib import suppress

from planner.language.diagnostics import InputError
from planner.language.tree import (
    BOOL,
    FALSE,
    NEEDS_VALUES,
    TRUE,
    Assign,
    Block,
    Expr,
    For,
    If,
    Let,
    Op,
    Require,
    equals,
    expressions_in,
    fixed_items,
    holds,
    joined,
    negated,
)
from planner.language.typing_rules import substituted
from planner.machine.functions import conjunction, conjuncts

_MOST_PARTS = 400  # Of a loop. A longer one would take too long to compile twice.
_TOTAL = frozenset(
    {Op.CONST, Op.GIVEN, Op.LOCAL, Op.NOT, Op.AND, Op.OR, Op.IF, Op.EQ, Op.LT, Op.IN}
    | {Op.ADD, Op.SUB, Op.STEP, Op.TURN, Op.CELL}
)


def filter_and_hints(loop: For, *, is_together: bool) -> tuple[Expr, list[Expr]]:
    """A round neither changes nor refuses anything unless all of these tests are true at its start.

    The filter gains those that the map settles quickly.
    """
    is_short = sum(expr.size for expr in expressions_in((loop,))) <= _MOST_PARTS
    if is_short and loop.items.op is Op.EVERY and loop.local.type.kind in ("cell", "thing"):
        with suppress(InputError):  # Written out, the tests may be too large.
            acts = _Rounds(loop.local.use(), is_together).may_act(loop.body)
            needs = [test for test in conjuncts(acts) if test.size <= 4 * _MOST_PARTS]
            fixed = [test for test in needs if test.free_locals() == [loop.local] and _is_quick(test)]
            where = conjunction([*conjuncts(loop.where), *fixed]) if fixed else loop.where
            return where, [test for test in needs if test not in fixed]
    return loop.where, []


def _is_quick(test: Expr) -> bool:
    return not test.dynamic and not test.has_loop()


class _Rounds:
    def __init__(self, item: Expr, is_together: bool) -> None:
        self._item, self._is_together = item, is_together

    def may_act(self, block: Block) -> Expr:
        ways = []
        for position, statement in enumerate(block):
            match statement:
                case If(condition, then, otherwise):
                    inner = self.may_act(then) if self._is_total(condition) else TRUE
                    ways += [conjunction([*conjuncts(self._unless_false(condition)), *conjuncts(inner)])]
                    ways += [self.may_act(otherwise)] if otherwise else []
                case Require(condition):
                    ways.append(negated(holds(condition)))
                # In a `together`, even a write that changes nothing may clash with another.
                case Assign(variable, at, value) if at == self._item and not self._is_together:
                    ways.append(negated(holds(equals(variable.read(at), value))))
                case For(local, items, where, body) if fixed_items(items):
                    ways.append(Expr(Op.ANY, BOOL, (items, where, self.may_act(body)), local))
                case Let(local, value) if self._is_total(value):
                    ways.append(substituted(self.may_act(block[position + 1 :]), {local: value}))
                    break
                case _:
                    return TRUE
        return TRUE if TRUE in ways else joined(Op.OR, [*map(holds, ways[:-1]), *ways[-1:]] or [FALSE])

    def _unless_false(self, condition: Expr) -> Expr:
        """True also where the condition is undefined, since that refuses the move."""
        if self._is_total(condition):
            return condition
        if condition.op is Op.AND and self._is_total(condition.args[0]):
            return condition.with_args((condition.args[0], self._unless_false(condition.args[1])))
        return negated(holds(negated(condition)))

    def _is_total(self, expr: Expr) -> bool:
        """Whether it always has a value. The item is never `none`."""
        op, args = expr.op, expr.args
        if op in (Op.READ, Op.LOOKUP) or op in NEEDS_VALUES:
            return all(arg == self._item for arg in args)
        is_count = op is Op.SUM and args[2].op is Op.CONST
        if is_count or op in (Op.ALL, Op.ANY) or (op is Op.FIRST and expr.type.nullable):
            return args[0].op is Op.EVERY
        needed = args[1:] if op is Op.FIXPOINT else args
        return (op in _TOTAL or op is Op.FIXPOINT) and all(map(self._is_total, needed))
