"""Reads and changes the cells of a grid where they stand in a map's text, and nothing around them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from planner.language.diagnostics import InputError
from planner.maps.map import Map
from planner.maps.text import clean_source
from planner.maps.walls import is_drawing

# By the corner of a drawing: the wall beside a cell, the wall below it, and a way through.
_WALLS = {"+": ("|", "-", " "), "#": ("#", "#", "-")}


class _Row(NamedTuple):
    line: int  # From 0.
    start: int
    stride: int
    width: int  # Of a cell. It is more than 1 between the walls of a drawing.
    tail: int  # How many characters follow the last cell.

    def cells(self, line: str) -> str:
        end = len(line) - self.tail
        if self.width == 1:
            return line[self.start : end : self.stride]
        return "".join(
            line[at : at + self.width].strip() or " " for at in range(self.start, end, self.stride)
        )


class GridText:
    """`text` may be an edited copy of `original`, the text that `map` was read from, and need not be valid."""

    def __init__(self, map: Map, original: str, text: str) -> None:
        before, self._lines = original.split("\n"), text.split("\n")
        self.columns, self._corner, self._places = map.columns, corner_of(map), _places(map, before)
        if not self._places:
            raise InputError("this map's text has no grid to paint on", hint="edit the text")
        inside = range(self._places[0].line, self._places[-1].line + 1)
        pairs = enumerate(zip(before, self._lines, strict=False))
        if len(before) != len(self._lines) or any(old != new for n, (old, new) in pairs if n not in inside):
            raise InputError("the board is out of date", hint="put the map's text right first")
        self.rows = [place.cells(_tidy(self._lines[place.line])) for place in self._places]
        self._blank = " "  # The character that a drawing leaves out.
        if self._corner and map.grid:
            drawn = "".join(
                place.cells(_tidy(before[place.line])).ljust(map.columns) for place in self._places
            )
            self._blank = "".join(map.grid.rows)[drawn.index(" ")] if " " in drawn else " "
            self.rows = [row.ljust(map.columns).replace(" ", self._blank) for row in self.rows]

    def __getitem__(self, cell: int) -> str:
        """Nothing past the end of a short row."""
        row, column = divmod(cell, self.columns)
        return self.rows[row][column : column + 1]

    def cells_with(self, character: str) -> list[int]:
        rows = ((n, row) for n, row in enumerate(self.rows) if character in row)
        return [n * self.columns + at for n, row in rows for at, c in enumerate(row) if c == character]

    def with_cells(self, characters: Mapping[int, str], padding: str) -> str:
        """The whole text. A short row grows by `padding` to reach a cell."""
        lines = list(self._lines)
        for cell, character in characters.items():
            row, column = divmod(cell, self.columns)
            number, start, stride, width, tail = self._places[row]
            line = _tidy(lines[number])
            end, at = len(line) - tail, start + column * stride
            body = line[:end].ljust(at, " " if self._corner else padding)
            lines[number] = (
                _overwritten(body, at, character.replace(self._blank, " ").center(width)) + line[end:]
            )
        return "\n".join(lines)

    def with_walls_flipped(self, edges: Iterable[tuple[int, str]]) -> str:
        """The whole text of a drawing. An edge is a cell and its side, east or south."""
        lines, (beside, below, way) = list(self._lines), _WALLS[self._corner]
        for cell, side in edges:
            row, column = divmod(cell, self.columns)
            number, start, stride, width, _ = self._places[row]
            at, wall = start + column * stride, below
            if side == "east":
                at, width, wall = at + width, 1, beside
            else:
                number += 1
            line = _tidy(lines[number])
            lines[number] = _overwritten(line, at, (way if line[at : at + 1] == wall else wall) * width)
        return "\n".join(lines)


def is_spelled_out(map: Map, text: str) -> bool:
    """Whether each cell has a character of its own in the text. That is not so in XML, or with run lengths."""
    return bool(_places(map, text.split("\n")))


def corner_of(map: Map) -> str:
    """The corner of a grid that is drawn with walls between its cells, and else nothing."""
    grid = map.grid
    if not (grid and grid.lines and grid.stride > 1 and map.domain.walls):
        return ""
    top = map.source.line(grid.lines[0] - 1)[max(0, grid.column - 1 - grid.stride // 2) :]
    return top.lstrip()[0] if is_drawing(map.domain, [top]) else ""


def _places(map: Map, lines: list[str]) -> list[_Row]:
    grid, read, drawn = map.grid, map.source.text.split("\n"), bool(corner_of(map))
    if grid is None or len(grid.lines) != map.rows or not grid.stride:
        return []
    places, width = [], grid.stride - 1 if drawn else 1
    for n, row in enumerate(grid.rows):
        _, number, column, _ = grid.span(map.source, n, 0)
        line = _tidy(lines[number - 1])
        unindented = len(line) - len(read[number - 1])
        start = column - 1 + unindented - (grid.stride // 2 - 1 if drawn else 0)
        end = start + (len(row) - 1) * grid.stride + width
        places.append(_Row(number - 1, start, grid.stride, width, max(0, len(line) - end)))
        if not drawn and places[-1].cells(line) != row:
            return []
    return places


def _overwritten(line: str, at: int, text: str) -> str:
    return line[:at].ljust(at) + text + line[at + len(text) :]


def _tidy(line: str) -> str:
    """As the reader sees it, with no invisible characters to shift the columns."""
    return clean_source(line, "").text
