"""Estimates how many ground actions a path would have, so that it can be cut before they are too many."""

from collections.abc import Iterable

from planner.language.tree import Expr, Op
from planner.pddl.lowering.flow import Node, expressions
from planner.pddl.lowering.path import Path

WIDEST = 7  # A rough logarithm: each free value counts 1, and a cell 2.


def is_too_wide(node: Node, path: Path, after: Path, has_stages: bool) -> bool:
    """Whether a node, which leads from `path` to `after`, adds more than the path should be grounded with."""
    before = _free_values(path)
    added = _free_values(after) - before
    if _width(before) and _width(added) and _width(before | added) > WIDEST:
        return True
    # A move that has stages anyway is not grounded for a pair of cells unless one node needs both.
    own = _leaves(path.locals[local] for expr in expressions(node) for local in expr.free_locals())
    return has_stages and _has_cell(added) and _has_cell(before - own)


def _free_values(path: Path) -> set[Expr]:
    """The variables and parameters that a path reads or overwrites, and whose values no guard settles."""
    written = [term for e in path.effects for term in (e.value, e.variable.read(e.at))]
    free = _leaves([*path.guards, *written, *(term for term in path.locals.values() if term.args)])
    for test, holds in path.guards.items():
        if holds and test.op is Op.EQ:
            free.discard(test.args[0] if test.args[0] in free else test.args[1])
    return free


def _leaves(terms: Iterable[Expr]) -> set[Expr]:
    return {part for term in terms for part in term.walk() if part.op in (Op.READ, Op.LOCAL)}


def _width(values: Iterable[Expr]) -> int:
    return sum({"bool": 0, "cell": 2}.get(value.type.kind, 1) for value in values)


def _has_cell(values: Iterable[Expr]) -> bool:
    return any(value.type.kind == "cell" for value in values)
