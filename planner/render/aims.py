"""Where on the board a move acts, from its arguments and its effects, whatever the rules."""

from typing import NamedTuple

from planner.language.domain import Move
from planner.language.tree import NONE, Assign, statements_in
from planner.model.problem import Problem
from planner.model.state import State
from planner.render.changes import changes_between


class Aim(NamedTuple):
    """What a move says before it is tried."""

    subject: tuple[int, ...]  # The cells of the thing that it names, else the cell, else the agent's.
    direction: int  # Or `NONE`.
    target: int  # A further cell that it names, or `NONE`.
    is_agents: bool  # Whether it names no subject, and so is the move of whoever's turn it is.


def aim_of(problem: Problem, state: State, move: Move) -> Aim:
    given = [(p.type, value) for p, value in zip(move.action.parameters, move.arguments, strict=True)]
    given = [(type, value) for type, value in given if value != NONE]
    things = [tuple(problem.cells_of(state, type, value)) for type, value in given if type.kind == "thing"]
    named = [*filter(None, things), *((value,) for type, value in given if type.kind == "cell")]
    direction = next((value for type, value in given if type.kind == "direction"), NONE)
    if named:
        return Aim(named[0], direction, named[1][0] if len(named) > 1 else NONE, is_agents=False)
    if direction == NONE and _moves_the_agent(problem, move):
        direction = heading(problem, state)
    return Aim(() if state.here == NONE else (state.here,), direction, NONE, is_agents=True)


def heading(problem: Problem, state: State) -> int:
    """The way that the agent faces, or `NONE`."""
    directions = (variable for variable in problem.domain.scalars if variable.type.kind == "direction")
    variable = problem.domain.game.heading or next(directions, None)
    return problem.value(state, variable) if variable else NONE


def travel(problem: Problem, aim: Aim, before: State, after: State) -> tuple[int, int] | None:
    """The cells that a move's subject went from and to. For a bare cell, that is as far as the move reached."""
    changes = changes_between(problem, before, after)
    shifts = [
        (c.old, c.new) for c in changes if c.variable.type.kind == "cell" and NONE not in (c.old, c.new)
    ]
    if own := [shift for shift in shifts if shift[0] in aim.subject or not aim.subject]:
        return own[0]
    if aim.is_agents or aim.direction == NONE:
        return None
    changed = {c.key for c in changes if c.variable.index and c.variable.index.kind == "cell"}
    cell, reached = aim.subject[0], None
    while (cell := problem.neighbour(cell, aim.direction)) != NONE:
        if cell in changed:
            reached = aim.subject[0], cell
    return reached


def tried_point(problem: Problem, aim: Aim) -> tuple[float, float] | None:
    """What a refused move tried to reach, in cells across and down. Past the map, that is its edge."""
    if not aim.subject:
        return None
    down, across = problem.domain.offsets[aim.direction] if aim.direction != NONE else (0, 0)
    if aim.target != NONE:
        row, column = divmod(aim.target, problem.columns)
        return column + 0.5, row + 0.5
    cells = (divmod(cell, problem.columns) for cell in aim.subject)
    row, column = max(cells, key=lambda cell: cell[0] * down + cell[1] * across)
    return min(max(column + across + 0.5, 0), problem.columns), min(max(row + down + 0.5, 0), problem.rows)


def _moves_the_agent(problem: Problem, move: Move) -> bool:
    statements = statements_in(move.action.body)
    return any(isinstance(part, Assign) and part.variable is problem.domain.here for part in statements)
