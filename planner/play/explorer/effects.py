"""What the rules' statements may do to a variable, found without listing the paths through an action."""

from collections.abc import Callable, Collection, Iterable
from typing import TypeAlias

from planner.language.tree import (
    Assign,
    Block,
    Expr,
    For,
    If,
    Lose,
    MovePiece,
    Op,
    Statement,
    Variable,
    While,
)

Test: TypeAlias = Callable[[Statement], bool]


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


def _branches(statement: Statement) -> list[Block]:
    if isinstance(statement, If):
        return [statement.then, statement.otherwise]
    if isinstance(statement, For | While):
        return [(), statement.body]
    return [statement.body if isinstance(statement, MovePiece) else ()]


def reads(variable: Variable) -> Test:
    return lambda statement: any(
        part.op is Op.READ and part.ref is variable
        for expr in statement
        if isinstance(expr, Expr)
        for part in expr.walk()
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
