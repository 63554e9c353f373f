"""Says on which sides of its cells a state has walls."""

from planner.language.tree import NONE, Variable
from planner.model.problem import Problem
from planner.model.state import State


class Walls:
    """The edge of the map counts as a wall, so a row or a column may be one past the last."""

    def __init__(self, problem: Problem, state: State) -> None:
        assert problem.domain.walls
        self._cell_at, fields = problem.cell_at, problem.domain.walls
        self._east, self._south = fields
        self._tables = {field: problem.table(field) for field in fields}
        self.changes = {key: value for key, value in state.changes.items() if key[0] in fields}

    def above(self, row: int, column: int) -> bool:
        return self._between(self._south, self._cell_at(row - 1, column), self._cell_at(row, column))

    def left_of(self, row: int, column: int) -> bool:
        return self._between(self._east, self._cell_at(row, column - 1), self._cell_at(row, column))

    def _between(self, field: Variable, cell: int, following: int) -> bool:
        if NONE in (cell, following):
            return cell != following
        return bool(self.changes.get((field, cell), self._tables[field][cell]))
