"""Where on the board a move acts: its subject and its direction, and how far the subject went."""

from typing import NamedTuple

from planner.analysis.effects import variables_written
from planner.language.domain import Move
from planner.language.tree import NONE, Type
from planner.model.changes import changes_between
from planner.model.problem import Problem
from planner.model.state import State


class MoveGeometry(NamedTuple):
    """What a move's arguments say, before it is tried."""

    subject: tuple[int, ...]  # The cells of the thing that it names, else the cell, else the agent's.
    direction: int  # Or `NONE`.
    target: int  # A further cell that it names, or `NONE`.
    is_agents: bool  # Whether it names no subject, and so is the move of whoever's turn it is.


def named_by(move: Move, *kinds: str) -> list[tuple[Type, int]]:
    """The arguments of some kinds of type, in order, `none` aside."""
    pairs = zip(move.action.parameters, move.arguments, strict=True)
    return [(p.type, value) for p, value in pairs if p.type.kind in kinds and value != NONE]


def direction_of(move: Move | None) -> int:
    """The direction that a move names, or `NONE`."""
    named = named_by(move, "direction") if move else []
    return named[0][1] if named else NONE


def geometry_of(problem: Problem, state: State, move: Move) -> MoveGeometry:
    things = [tuple(problem.cells_of(state, type, thing)) for type, thing in named_by(move, "thing")]
    named = [*filter(None, things), *((cell,) for _, cell in named_by(move, "cell"))]
    direction = direction_of(move)
    if named:
        return MoveGeometry(named[0], direction, named[1][0] if len(named) > 1 else NONE, is_agents=False)
    if direction == NONE and problem.domain.here in variables_written(move.action.body):
        direction = heading(problem, state)
    return MoveGeometry(() if state.here == NONE else (state.here,), direction, NONE, is_agents=True)


def heading(problem: Problem, state: State) -> int:
    """The way that the agent faces, or `NONE`."""
    variable = problem.domain.heading
    return problem.value(state, variable) if variable else NONE


def travel(problem: Problem, move: MoveGeometry, before: State, after: State) -> tuple[int, int] | None:
    """The cells that a move's subject went from and to. For a bare cell, that is as far as the move reached."""
    changes = changes_between(problem, before, after)
    for change in changes:
        if change.is_motion and (change.old in move.subject or not move.subject):
            return change.old, change.new
    if move.is_agents or move.direction == NONE:
        return None
    changed = {change.key for change in changes if change.variable.is_field}
    cell, reached = move.subject[0], None
    while (cell := problem.neighbour(cell, move.direction)) != NONE:
        if cell in changed:
            reached = move.subject[0], cell
    return reached


def tried_point(problem: Problem, move: MoveGeometry) -> tuple[float, float] | None:
    """What a refused move tried to reach, in cells across and down. Past the map, that is its edge."""
    if not move.subject:
        return None
    if move.target != NONE:
        row, column = divmod(move.target, problem.columns)
        return column + 0.5, row + 0.5
    down, across = problem.domain.offsets[move.direction] if move.direction != NONE else (0, 0)
    row, column = divmod(front_of(problem, move.subject, down, across), problem.columns)
    return min(max(column + across + 0.5, 0), problem.columns), min(max(row + down + 0.5, 0), problem.rows)


def front_of(problem: Problem, cells: tuple[int, ...], down: int, across: int) -> int:
    """The cell that leads when all of them go some rows and columns."""
    return max(cells, key=lambda cell: cell // problem.columns * down + cell % problem.columns * across)


def straight_line(problem: Problem, source: int, target: int) -> tuple[int, int] | None:
    """The direction and the number of steps that lead from one cell to another, if any do."""
    down, across = offset_between(problem, source, target)
    for direction, (rows, columns) in enumerate(problem.domain.offsets):
        steps = down // rows if rows else across // columns
        if steps > 0 and (steps * rows, steps * columns) == (down, across):
            return direction, steps
    return None


def degrees_of(direction: Type, value: int) -> float:
    """Clockwise from straight up. The first neighbour of a hexagon lies half a turn of its own past that."""
    count = len(direction.values)
    return 360 * (value + 0.5 if count == 6 else value) / count


def offset_between(problem: Problem, source: int, target: int) -> tuple[int, int]:
    """The rows and columns from one cell to another."""
    (row, column), (to_row, to_column) = divmod(source, problem.columns), divmod(target, problem.columns)
    return to_row - row, to_column - column
