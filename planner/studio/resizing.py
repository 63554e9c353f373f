"""Adds or removes a row or a column, in every part of a map's text that depends on its size.

A row's text is split into *pieces*, in which cells alternate with what lies round them: indentation, separators
or walls. The lines of a drawing alternate in the same way, so one operation serves rows and columns.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from planner.language.diagnostics import InputError, Span
from planner.studio.coordinates import Coordinates
from planner.studio.gridtext import GridText, RowPlace
from planner.studio.maptext import MapText
from planner.studio.painting import Brushes

ROWS, COLUMNS = 0, 1


class Resize(NamedTuple):
    axis: int
    at: int  # The row or column that goes, or the number that the new one gets.
    by: int  # 1 or -1.

    def moved(self, cell: tuple[int, int]) -> tuple[int, int]:
        """Where a cell is afterwards."""
        if self.by < 0 and cell[self.axis] == self.at:
            raise InputError(f"the map gives something at {cell}", hint="move it or remove it first")
        shift = self.by if cell[self.axis] >= self.at else 0
        return (cell[0] + shift, cell[1]) if self.axis == ROWS else (cell[0], cell[1] + shift)

    def among(self, lines: list[int], row: str) -> tuple[slice, list[str]]:
        """Of rows that stand on some `lines`: those that change, and what takes their place."""
        line = lines[min(self.at, len(lines) - 1)]
        if self.by < 0:
            return slice(line, line + 1), []
        below = line + 1 if self.at == len(lines) else line
        return slice(below, below), [row]

    def apply(self, pieces: list[str], cell: str, gap: str) -> None:
        """Adds a cell and a gap beside it, or removes one of each. The outermost gaps stay."""
        count = len(pieces) // 2
        if self.by > 0 and self.at < count:
            pieces[2 * self.at + 1 : 2 * self.at + 1] = cell, gap
        elif self.by > 0 and self.at == count:
            pieces[-1:-1] = gap, cell
        elif self.at < count:
            start = 2 * self.at + 1 if self.at < count - 1 else 2 * self.at
            del pieces[max(start, 1) : start + 2]


def resize(text: MapText, change: Resize, repeats_edge: bool) -> None:
    """With `repeats_edge`, a row or column that is added at the map's edge is a copy of that edge's ground."""
    coordinates, grid = Coordinates(text.map), GridText(text)
    numbers = dict[Span, int]()
    for pair in (*coordinates.cells, *coordinates.indices):
        if (moved := change.moved(pair.value)) != pair.value:
            numbers[pair[change.axis]] = moved[change.axis]
    if coordinates.size:
        numbers[coordinates.size[change.axis]] = coordinates.size.value[change.axis] + change.by
    text.replace(numbers)
    blocks = {lines[0]: _layer(text, lines, change) for lines in coordinates.layers}
    if grid.places:
        cells = _new_cells(grid, change, repeats_edge)
        blocks[grid.places[0].line] = (_drawing if grid.walls else _grid)(grid, cells, change)
    for _, (lines, new) in sorted(blocks.items(), reverse=True):
        text.lines[lines] = new


def _new_cells(grid: GridText, change: Resize, repeats_edge: bool) -> list[str]:
    """The texts of the new cells. Ground that lies on both sides runs through, as a wall round a room does."""
    map, brushes, cells = grid.text.map, Brushes(grid.text.map), []
    count, length = (map.rows, map.columns) if change.axis == ROWS else (map.columns, map.rows)
    sides = [side for side in (change.at - 1, change.at) if 0 <= side < count]
    for along in range(length):
        beside = (s * map.columns + along if change.axis == ROWS else along * map.columns + s for s in sides)
        grounds = [brushes.ground(grid[cell]) if grid[cell] else brushes.padding for cell in beside]
        runs_through = len(set(grounds)) == 1 and (len(grounds) == 2 or repeats_edge)
        cells.append(grounds[0] if runs_through else brushes.blank)
    spellings = {character: grid.spelled(character) for character in set(cells)}
    return [spellings[character] for character in cells]


def _pieces(grid: GridText, place: RowPlace) -> list[str]:
    line = grid.text.line(place.line).ljust(place.end)
    cuts = [cut for at in range(place.start, place.end, grid.stride) for cut in (at, at + grid.width)]
    return [line[start:stop] for start, stop in pairwise([0, *cuts, len(line)])]


def _grid(grid: GridText, cells: list[str], change: Resize) -> tuple[slice, list[str]]:
    """The lines that change, and what takes their place."""
    rows = [_pieces(grid, place) for place in grid.places]
    if change.axis == ROWS:
        # The longer neighbour lends its gaps.
        new = max(rows[max(0, change.at - 1) : change.at + 1], key=len)
        new[1::2] = cells[: len(new) // 2]
        return change.among([place.line for place in grid.places], "".join(new))
    lines = list(grid.text.lines)
    for place, pieces, cell in zip(grid.places, rows, cells, strict=True):
        change.apply(pieces, cell, pieces[2] if len(pieces) > 3 else "")
        lines[place.line] = "".join(pieces)
    changed = slice(grid.places[0].line, grid.places[-1].line + 1)
    return changed, lines[changed]


def _drawing(grid: GridText, cells: list[str], change: Resize) -> tuple[slice, list[str]]:
    """A new row or column has no walls but the outer ones."""
    assert grid.walls
    style, first = grid.walls, grid.places[0]
    changed = slice(first.line - 1, grid.places[-1].line + 2)
    rows = [_pieces(grid, first._replace(line=line)) for line in range(changed.start, changed.stop)]
    way = style.ways[0] * grid.width
    if change.axis == ROWS:
        lines = ["".join(pieces) for pieces in rows]
        row = rows[1][0] + style.ways[0].join(cells) + rows[1][-1]
        change.apply(lines, row, rows[0][0] + style.corner.join([way] * len(cells)) + rows[0][-1])
        return changed, lines
    for number, pieces in enumerate(rows):
        if number % 2:
            change.apply(pieces, cells[number // 2], style.ways[0])
        else:
            is_outer = number in (0, len(rows) - 1)
            change.apply(pieces, style.below * grid.width if is_outer else way, style.corner)
    return changed, ["".join(pieces) for pieces in rows]


def _layer(text: MapText, numbers: list[int], change: Resize) -> tuple[slice, list[str]]:
    """New values are copies of their neighbours."""
    lines = list(text.lines)
    if change.axis == ROWS:
        neighbour = lines[numbers[min(change.at, len(numbers) - 1)]]
        return change.among(numbers, neighbour.partition("#")[0].rstrip())
    for number in numbers:
        values, mark, comment = text.line(number).partition("#")
        pieces = re.split(r"([^\s,;]+)", values)
        neighbour = pieces[min(2 * change.at + 1, len(pieces) - 2)]
        change.apply(pieces, neighbour, pieces[2] if len(pieces) > 3 else " ")
        lines[number] = "".join(pieces) + mark + comment
    changed = slice(numbers[0], numbers[-1] + 1)
    return changed, lines[changed]
