"""Gives each move its anchor: the variable that selects its diagram."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from planner.analysis.effects import variables_written
from planner.analysis.movers import mover_of
from planner.language.tree import Expr, Local, Variable
from planner.machine.statements import GroundMove
from planner.model.frames import Undefined
from planner.model.problem import Problem


class Anchor(NamedTuple):
    variable: Variable
    at: int  # Its index, or 0.


def own_anchors(
    problem: Problem, moves: Sequence[GroundMove], moving: Sequence[Variable]
) -> list[Anchor | None]:
    """A move's anchor is the first mover that it changes, or else reads, or else the only one that there is."""
    if len(moving) == 1 and moving[0].index is None:
        return [Anchor(moving[0], 0)] * len(moves)
    reads = {
        name: mover_of(body, moving) for name, body in {m.action.name: m.action.body for m in moves}.items()
    }
    return [_resolved(problem, reads[move.action.name], move) for move in moves]


def group_by_anchor(
    problem: Problem,
    moves: Sequence[GroundMove],
    anchors: Sequence[Anchor | None],
    moving: Sequence[Variable],
) -> dict[Anchor | None, list[GroundMove]]:
    """A move of many movers has no anchor of its own, and borrows one.

    It is then grounded a cell at a time, so that a hopeless attempt ends at the first cells.
    """
    scalars_first = sorted(moving, key=lambda variable: variable.index is not None)
    spare = (Anchor(v, at) for v in scalars_first for at in (problem.keys(v) if v.index else [0]))
    borrowed = next(chain(filter(None, anchors), spare), None)
    borrowers = {a.name for a in problem.domain.actions if not variables_written(a.body).isdisjoint(moving)}
    groups: dict[Anchor | None, list[GroundMove]] = {}
    for move, anchor in zip(moves, anchors, strict=True):
        groups.setdefault(anchor or (borrowed if move.action.name in borrowers else None), []).append(move)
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
