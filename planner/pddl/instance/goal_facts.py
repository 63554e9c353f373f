"""The literals of problem.pddl's goal."""

from collections.abc import Callable, Iterator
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
    ranges = [compile_range(evaluator, over)(evaluator.frame()) for _, over in part.over]
    sized = [over if isinstance(over, range) else list(over) for over in ranges]
    read = next(iter(reads_of(part.expr)), None)
    possible = sorted(values[read.variable]) if read else [0]
    size = prod(map(len, sized)) * len(possible)
    require_within(MAX_ROWS, size, "the goal", "cases", problem.domain.goal.span, "narrow its ranges")

    def test(stand_in: Expr, *more: Local) -> Callable[..., int]:
        condition = part.expr.rewrite(lambda term: stand_in if term == read else None)
        return evaluator.function(holds(condition), [*items, *more])

    value = Local("value", (read or part.expr).type)
    with_value, without_value = test(value.use(), value), test(Expr(Op.UNDEFINED, value.type))
    index = evaluator.function(read.args[0], items) if read and read.args else None
    for case in product(*sized):
        try:
            key = (int(index(*case)),) if index else ()
        except Undefined:
            key = None
        if read is None or key is None or (key and key[0] not in problem.keys(read.variable)):
            if not without_value(*case):
                yield None
            continue
        allowed = [candidate for candidate in possible if with_value(*case, candidate)]
        if not allowed:
            yield None
        elif len(allowed) < len(possible):
            yield read.variable, key, allowed
