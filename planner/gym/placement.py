"""Where on a plane the values of things, and of single cells, are painted."""

from array import array
from collections.abc import Callable, Iterable
from typing import NamedTuple

from planner.gym._painter import Placing
from planner.language.domain import Piece, Thing
from planner.language.tree import Variable
from planner.maps.map import Table
from planner.model.problem import Problem

NOTHING = array("q")
_Part = tuple[int, int, int]  # A piece's number, and one of its cells as rows and columns from its anchor.


class Placement(NamedTuple):
    """`Layer` in `_painter.pyx` explains the tables."""

    placing: Placing
    anchors: Table = NOTHING
    parts: Table = NOTHING
    room: int = 0  # How many values to make planes for, if they lie in order.


def points(cells: Table) -> Placement:
    """One cell for each owner."""
    return Placement(Placing.BY_OWNER, cells, _offsets(((owner, 0, 0) for owner in range(len(cells))), 0))


def placement_of(problem: Problem, table_of: Callable[[Variable], Table], thing: Thing) -> Placement:
    position = thing.moving_cell or thing.position
    if position is None:
        return Placement(Placing.IN_ORDER)
    if not thing.piece:
        return points(table_of(position))
    parts = _offsets(_parts(problem, thing.piece), problem.columns)
    return Placement(Placing.BY_OWNER, table_of(position), parts)


def joints(problem: Problem, piece: Piece) -> dict[str, Table]:
    """The parts of pieces that go on to the east, and those that go on to the south."""
    parts = set(_parts(problem, piece))
    east = [(owner, row, column) for owner, row, column in parts if (owner, row, column + 1) in parts]
    south = [(owner, row, column) for owner, row, column in parts if (owner, row + 1, column) in parts]
    return {"east": _offsets(east, problem.columns), "south": _offsets(south, problem.columns)}


def _parts(problem: Problem, piece: Piece) -> list[_Part]:
    downs, acrosses = problem.items(piece.downs), problem.items(piece.acrosses)
    shapes = enumerate(zip(problem.table(piece.shape), problem.table(piece.size), strict=True))
    return [(n, downs[k], acrosses[k]) for n, (first, size) in shapes for k in range(first, first + size)]


def _offsets(parts: Iterable[_Part], columns: int) -> Table:
    return array("q", [number for owner, row, column in parts for number in (owner, row * columns + column)])
