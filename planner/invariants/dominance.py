"""Finds resources: counters of which more is never worse, or less is never worse.

Such a counter only ever stops a move, and moves keep any two of its values in their order. So a state with a better
value can follow every plan of one that is otherwise the same, at the same cost.
"""

from collections.abc import Iterator

from planner.analysis.effects import variables_written
from planner.grounding.translation import Translation
from planner.language.domain import symbols_behind
from planner.language.tree import (
    Assign,
    Block,
    Expr,
    If,
    Let,
    Lose,
    Op,
    Require,
    Statement,
    Variable,
    expressions_in,
    operands,
)
from planner.model.overflow import bounds
from planner.model.problem import Problem


def find_resources(translation: Translation) -> Iterator[tuple[int, int]]:
    """Each one's variable, with 1 if more is better and -1 if less is."""
    problem = translation.problem
    for counter in translation.declarations:
        variable = translation.variable(counter) if counter.index is None and counter.type.numeric else None
        if variable is None:
            continue
        for sign in (1, -1):
            test = _Monotonicity(problem, counter, sign)
            if test.keeps(translation.goal, True) and all(map(test.block, translation.bodies.values())):
                yield variable, sign
                break


class _Monotonicity:
    """Each test tells whether what works with one value of the counter works in the same way with a better one."""

    def __init__(self, problem: Problem, counter: Variable, sign: int) -> None:
        self._problem, self._counter, self._sign = problem, counter, sign
        values = problem.extent(counter.type)
        self._best = values[-1] if sign > 0 else values[0]
        self._lets: list[Let] = []

    def block(self, block: Block) -> bool:
        return all(map(self._statement, block))

    def _statement(self, statement: Statement) -> bool:
        match statement:
            case Let(_, value):
                self._lets.append(statement)
                return self._ignores(value)
            case Require(condition):
                return self.keeps(condition, True)
            case If(condition, (Lose(),), ()):
                return self.keeps(condition, False)
            case If(condition, then, otherwise):
                return self._ignores(condition) and self.block(then + otherwise)
            case Assign(variable, None, value) if variable is self._counter:
                return self._keeps_order(value) and self._stays_in_range(value)
        block = (statement,)
        return self._counter not in variables_written(block) and self._ignores(*expressions_in(block))

    def _ignores(self, *exprs: Expr) -> bool:
        return self._counter not in symbols_behind(exprs)

    def keeps(self, condition: Expr, truth: bool) -> bool:
        """Whether a condition that has this truth value still has it with a better value."""
        if condition.op is Op.NOT:
            return self.keeps(condition.args[0], not truth)
        if condition.op is (Op.AND if truth else Op.OR):
            return all(self.keeps(part, truth) for part in condition.args)
        # Nothing deeper, for a better value could then bring an undefined part into play.
        return all(self._comparison(part, truth) for part in operands(Op.OR if truth else Op.AND, condition))

    def _comparison(self, test: Expr, truth: bool) -> bool:
        if self._ignores(test):
            return True
        if test.op is Op.NOT:
            return self._comparison(test.args[0], not truth)
        if test.op is not Op.LT:
            return False
        fixed, varying = test.args if truth == (self._sign > 0) else test.args[::-1]
        return self._ignores(fixed) and self._keeps_order(varying)

    def _keeps_order(self, value: Expr) -> bool:
        """Whether it never falls as the counter rises."""
        if value == self._counter.read() or self._ignores(value):
            return True
        if value.op in (Op.ADD, Op.MIN, Op.MAX):
            return all(map(self._keeps_order, value.args))
        if value.op is Op.SUB:
            return self._keeps_order(value.args[0]) and self._ignores(value.args[1])
        return (
            value.op is Op.IF and self._ignores(value.args[0]) and all(map(self._keeps_order, value.args[1:]))
        )

    def _stays_in_range(self, value: Expr) -> bool:
        """Whether a better counter cannot take it past the best value, which would refuse the move."""
        if self._ignores(value) or self._never_past(value):
            return True
        return value.op is Op.IF and all(map(self._stays_in_range, value.args[1:]))

    def _never_past(self, value: Expr) -> bool:
        low, high = bounds(self._problem, value, self._lets)
        return high <= self._best if self._sign > 0 else low >= self._best
