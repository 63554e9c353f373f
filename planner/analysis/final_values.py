"""Finds variables that moves can only ever leave at one value, without running the moves."""

from collections.abc import Iterable

from planner.analysis.effects import assignments
from planner.language.tree import Assign, Block, Op, Variable


def only_final_value(bodies: Iterable[Block], variable: Variable) -> int | None:
    """The constant that every move leaves wherever it writes the variable, if there is one.

    That holds for a chip that is only ever taken, and for scratch space that each move resets.
    """
    values: set[int | None] = set()
    for body in bodies:
        writes = [write for write in assignments(body) if write.variable is variable]
        if writes and variable.index is None and any(writes[-1] is statement for statement in body):
            writes = writes[-1:]  # It runs whatever happens, and covers the others.
        values.update(map(_constant, writes))
    return values.pop() if len(values) == 1 else None


def _constant(write: Assign) -> int | None:
    return write.value.value if write.value.op is Op.CONST else None
