"""Gives each move its anchor: the variable that selects its diagram."""

from collections.abc import Sequence
from typing import NamedTuple

from planner.analysis.movers import mover_of
from planner.language.tree import Expr, Local, Variable
from planner.machine.statements import GroundMove
from planner.model.frames import Undefined
from planner.model.problem import Problem


class Anchor(NamedTuple):
    variable: Variable
    at: int  # Its index, or 0.


def group_by_anchor(
    problem: Problem, moves: Sequence[GroundMove], moving: Sequence[Variable]
) -> dict[Anchor | None, list[GroundMove]]:
    """A move's anchor is the first mover that it changes, or else reads, or else the only one that there is."""
    only = moving[0] if len(moving) == 1 and moving[0].index is None else None
    reads = {
        name: mover_of(body, moving) for name, body in {m.action.name: m.action.body for m in moves}.items()
    }
    groups: dict[Anchor | None, list[GroundMove]] = {}
    for move in moves:
        anchor = Anchor(only, 0) if only else _resolved(problem, reads[move.action.name], move)
        groups.setdefault(anchor, []).append(move)
    return groups


def _resolved(problem: Problem, read: Expr | None, move: GroundMove) -> Anchor | None:
    if read is None or not read.args:
        return Anchor(read.variable, 0) if read else None
    arguments: dict[Local, int] = dict(zip(move.action.parameters, move.arguments, strict=True))
    index = read.args[0]
    if not arguments.keys() >= set(index.free_locals()):
        return None
    try:
        at = problem.evaluator.function(index, list(arguments))(*arguments.values())
    except Undefined:
        return None
    return Anchor(read.variable, at) if at in problem.keys(read.variable) else None
