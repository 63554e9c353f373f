"""Finds variables that only repeat what the rest of the state says, such as a count of cells."""

from collections.abc import Collection

from planner.analysis.effects import assignments, variables_read
from planner.language.tree import Assign, Block, Expr, Variable
from planner.model.frames import Undefined
from planner.model.problem import Problem
from planner.model.state import State


def mirrored(problem: Problem, start: State, bodies: Collection[Block], variable: Variable) -> Expr | None:
    """An expression of other variables that a scalar equals at the start and after every move."""
    writes = [write for body in bodies for write in assignments(body) if write.variable is variable]
    if variable.index is not None or not writes:
        return None
    value = writes[-1].value
    inputs = variables_read(value)
    if variable in inputs or value.free_locals() or any(other.is_local for other in inputs):
        return None
    if not all(_restores(body, variable, value, inputs) for body in bodies):
        return None
    try:
        return value if problem.evaluator.value(value, start) == problem.value(start, variable) else None
    except Undefined:
        return None


def _restores(body: Block, variable: Variable, value: Expr, inputs: set[Variable]) -> bool:
    """Whether a move leaves both sides alone, or ends its changes to them by making them equal."""
    for statement in reversed(body):
        if any(write.variable is variable or write.variable in inputs for write in assignments((statement,))):
            return (
                isinstance(statement, Assign) and statement.variable is variable and statement.value == value
            )
    return True
