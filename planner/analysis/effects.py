"""What statements read and write, found without listing the paths through an action."""

from collections.abc import Callable, Collection, Iterable
from typing import TypeAlias

from planner.language.tree import (
    Assign,
    Block,
    Expr,
    For,
    Lose,
    Op,
    Statement,
    Variable,
    While,
    blocks_of,
    statements_in,
)

Test: TypeAlias = Callable[[Statement], bool]


def reads_of(expr: Expr) -> list[Expr]:
    """The distinct reads of changing variables in an expression, in order of appearance."""
    return list(dict.fromkeys(part for part in expr.walk() if part.op is Op.READ))


def variables_read(expr: Expr) -> set[Variable]:
    return {read.variable for read in reads_of(expr)}


def assignments(block: Block) -> list[Assign]:
    return [statement for statement in statements_in(block) if isinstance(statement, Assign)]


def variables_written(block: Block) -> set[Variable]:
    """Those of the state."""
    return {assign.variable for assign in assignments(block) if not assign.variable.is_local}


def may_run(blocks: Iterable[Block], wanted: Test, *, without: Test = lambda _: False) -> bool:
    """Whether some path through a block runs a `wanted` statement and none that it must do `without`."""
    return any(True in _paths(block, wanted, without) for block in blocks)


def _paths(block: Block, wanted: Test, without: Test) -> set[bool]:
    """Of the paths that reach the block's end and avoid `without`: whether each runs a `wanted` statement."""
    found = {False}
    for statement in block:
        if isinstance(statement, Lose) or without(statement):
            return set()
        inner = {ran for branch in _branches(statement) for ran in _paths(branch, wanted, without)}
        found = {before or wanted(statement) or ran for before in found for ran in inner}
    return found


def _branches(statement: Statement) -> tuple[Block, ...]:
    blocks = blocks_of(statement)
    return ((), *blocks) if isinstance(statement, For | While) or not blocks else blocks


def reads(variable: Variable) -> Test:
    return lambda statement: any(
        read.ref is variable for part in statement if isinstance(part, Expr) for read in reads_of(part)
    )


def writes(variable: Variable) -> Test:
    return lambda statement: isinstance(statement, Assign) and statement.variable is variable


def sets(variables: Collection[Variable]) -> Test:
    """An assignment of a value that is true or above zero, whatever was there."""
    return lambda s: isinstance(s, Assign) and s.variable in variables and _is_positive(s.value)


def may_lower(variables: Collection[Variable]) -> Test:
    return lambda s: isinstance(s, Assign) and s.variable in variables and not _never_lowers(s)


def _never_lowers(assign: Assign) -> bool:
    value = assign.value
    keeps_old_value = any(arg.op is Op.READ and arg.ref is assign.variable for arg in value.args)
    return _is_positive(value) or (value.op in (Op.ADD, Op.OR, Op.MAX) and keeps_old_value)


def _is_positive(value: Expr) -> bool:
    return value.op is Op.CONST and value.value > 0
