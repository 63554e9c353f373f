"""Tells whether a `for` does the same in whatever order it takes its items."""

from collections.abc import Iterator
from itertools import takewhile

from planner.analysis.effects import assignments, variables_written
from planner.language.tree import (
    TRUE,
    Assign,
    Block,
    Cost,
    For,
    Op,
    Require,
    Together,
    Variable,
    blocks_of,
    expressions_in,
    local_variables,
    negated,
    statements_in,
)


def ordered_loops(block: Block, *, is_together: bool = False) -> Iterator[For]:
    """Those for which the order may matter."""
    for statement in block:
        if isinstance(statement, For) and not _is_unordered(statement, is_together):
            yield statement
        for inner in blocks_of(statement):
            yield from ordered_loops(inner, is_together=is_together or isinstance(statement, Together))


def _is_unordered(loop: For, is_together: bool) -> bool:
    """Inside `together`, no round sees what another writes to the state."""
    sets_cost = any(isinstance(s, Cost) and not s.adds for s in statements_in(loop.body))
    if sets_cost or local_variables(loop.body):
        return False
    return is_together or all(_rounds_commute(loop, variable) for variable in variables_written(loop.body))


def _rounds_commute(loop: For, variable: Variable) -> bool:
    """Each item has its own index; or all write one constant, and read it at most to claim a free place."""
    writes = [write for write in assignments(loop.body) if write.variable is variable]
    parts = (part for expr in expressions_in((loop,)) for part in expr.walk())
    reads = [part for part in parts if part.op is Op.READ and part.ref is variable]
    own = variable.read(loop.local.use())
    if all(place == own for place in (*reads, *(variable.read(write.at) for write in writes))):
        return True
    if not reads:
        return all(write.value.op is Op.CONST and write.value == writes[0].value for write in writes)
    return len(writes) == len(reads) == 1 and _claims(loop.body, writes[0])


def _claims(block: Block, write: Assign) -> bool:
    """Whether it sets a flag just after a `require` that the flag is clear. Any order then refuses a second claim."""
    for position, statement in enumerate(block):
        if statement is write:
            before = takewhile(lambda s: isinstance(s, Require), reversed(block[:position]))
            is_clear = negated(write.variable.read(write.at))
            return write.value == TRUE and any(
                isinstance(s, Require) and s.condition == is_clear for s in before
            )
    return any(_claims(inner, write) for statement in block for inner in blocks_of(statement))
