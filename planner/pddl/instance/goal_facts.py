"""The literals of problem.pddl's goal."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from math import prod

from planner.analysis.effects import reads_of
from planner.analysis.goal import GoalPart
from planner.language.tree import Expr, Local, Op, Variable, holds
from planner.model.evaluator import Evaluator
from planner.model.frames import Undefined
from planner.model.problem import Problem
from planner.model.quantifiers import compile_range
from planner.pddl.instance.sizes import MAX_ROWS, require_within
from planner.pddl.instance.values import Values

# A variable, its index if it has one, and the values that it may end with. None stands for a goal that is never met.
Demand = tuple[Variable, tuple[int, ...], list[int]] | None


def demands(problem: Problem, part: GoalPart, values: dict[Variable, Values]) -> Iterator[Demand]:
    """Tries the part for each item with each value of the one variable that it reads."""
    evaluator, items = Evaluator(problem), [item for item, _ in part.over]
    ranges = [_sized(compile_range(evaluator, over)(evaluator.frame())) for _, over in part.over]
    read = next(iter(reads_of(part.expr)), None)
    possible = sorted(values[read.variable]) if read else [0]
    size = prod(map(len, ranges)) * len(possible)
    require_within(MAX_ROWS, size, "the goal", "cases", problem.domain.goal.span, "narrow its ranges")

    def test(stand_in: Expr, *more: Local) -> Callable[..., int]:
        condition = part.expr.rewrite(lambda term: stand_in if term == read else None)
        return evaluator.function(holds(condition), [*items, *more])

    value = Local("value", (read or part.expr).type)
    with_value, without_value = test(value.use(), value), test(Expr(Op.UNDEFINED, value.type))
    index = evaluator.function(read.args[0], items) if read and read.args else None
    for case in product(*ranges):
        key = _key(problem, read.variable, index, case) if read else None
        if read is None or key is None:
            if not without_value(*case):
                yield None
            continue
        allowed = [candidate for candidate in possible if with_value(*case, candidate)]
        if not allowed:
            yield None
        elif len(allowed) < len(possible):
            yield read.variable, key, allowed


def _sized(items: Iterable[int]) -> Sequence[int]:
    return items if isinstance(items, range) else list(items)


def _key(
    problem: Problem, variable: Variable, index: Callable[..., int] | None, case: tuple[int, ...]
) -> tuple[int, ...] | None:
    """Which of a variable's values is read, or None if there is no such index."""
    if index is None or variable.index is None:
        return ()
    try:
        key = int(index(*case))
    except Undefined:
        return None
    return (key,) if key in problem.extent(variable.index) else None
