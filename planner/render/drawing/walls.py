"""Draws the walls between cells."""

from collections.abc import Iterator
from itertools import groupby

from planner.render.drawing.board import BoardPainter
from planner.render.scene import Group, Polyline, Shape, spells
from planner.render.style import colours
from planner.render.style.walls import Walls


def walls(board: BoardPainter) -> Iterator[Group]:
    if not board.problem.domain.walls:
        return
    ink = colours.mix(board.terrain.floor_colour, colours.readable_on(board.terrain.floor_colour), 0.88)
    width, groups = min(5, board.size * 0.2, max(1.5, board.size * 0.1)), dict[tuple[int, int], list[Shape]]()
    for run, first, last in spells(_moments(board)):
        ends = [board.point(column - 0.5, row - 0.5) for row, column in run]
        groups.setdefault((first, last), []).append(Polyline(ends, ink, width))
    yield from (Group(shapes, *spell, still=spell[0] == 0) for spell, shapes in groups.items())


def _moments(board: BoardPainter) -> Iterator[list[tuple[tuple[int, int], ...]]]:
    """The straight runs of wall at each step, from one corner of the grid to another."""
    problem, runs, known = board.problem, list[tuple[tuple[int, int], ...]](), None
    for frame in board.frames:
        now = Walls(problem, frame.state)
        if now.changes != known:
            runs, known = [], now.changes
            for row in range(problem.rows + 1):
                line = [now.above(row, column) for column in range(problem.columns)]
                runs += [((row, start), (row, end)) for start, end in _stretches(line)]
            for column in range(problem.columns + 1):
                line = [now.left_of(row, column) for row in range(problem.rows)]
                runs += [((start, column), (end, column)) for start, end in _stretches(line)]
        yield runs


def _stretches(line: list[bool]) -> Iterator[tuple[int, int]]:
    start = 0
    for is_wall, run in groupby(line):
        end = start + len(list(run))
        if is_wall:
            yield start, end
        start = end
