"""Reads and writes grids that draw walls between their cells.

    +--+--+       #####
    |S    |       #S-.#
    +--+  +       ###-#
    |X    |       #X-.#
    +--+--+       #####

Both have a line of walls above and below each row of cells, and a column of them on either side of each cell.
"""

from array import array
from collections.abc import Sequence
from math import gcd
from typing import NamedTuple

from planner.language.diagnostics import InputError, Source, listed
from planner.language.domain import Domain
from planner.maps.map import Grid, Table

CHARACTERS = "+-|:#.o "


class WallStyle(NamedTuple):
    """The characters of a drawing."""

    corner: str
    beside: str  # A wall beside a cell.
    below: str
    ways: str  # Each is a way through. The first is the usual one.


STYLES = {
    "+": WallStyle("+", "|", "-", " :."),
    "o": WallStyle("o", "|", "-", " :."),
    "#": WallStyle("#", "#", "#", "- ."),
}


def is_drawing(domain: Domain, rows: Sequence[str]) -> bool:
    corner = rows[0].lstrip()[:1] if domain.walls and rows else ""
    return corner in STYLES and corner not in domain.legend and corner not in domain.outside


def read_drawing(domain: Domain, drawn: Grid, source: Source) -> tuple[Grid, Table, Table]:
    """The cells alone, then whether each has a wall to its east, and to its south."""
    drawing = _Drawing(domain, drawn, source)
    pitch, last_line, last_column = drawing.pitch, len(drawn.rows) - 1, drawing.width - 1
    rows, east, south = [], array("b"), array("b")
    lefts = range(0, last_column, pitch)
    for left in lefts:
        drawing.wall_across(0, left)
    for line in range(1, last_line, 2):
        drawing.wall_down(line, 0)
        rows.append("".join(drawing.cell(line, left) for left in lefts))
        # The map's edge stops a move by itself, so the outer wall is not kept.
        east.extend(drawing.wall_down(line, left + pitch) and left + pitch < last_column for left in lefts)
        south.extend(drawing.wall_across(line + 1, left) and line + 1 < last_line for left in lefts)
    return Grid(rows, drawn.lines[1::2], drawn.column + pitch // 2, pitch), east, south


def drawing_of(rows: Sequence[str], east: Sequence[int], south: Sequence[int]) -> list[str]:
    """The `+---+` drawing of a grid's characters and its walls."""
    columns = len(rows[0])
    lines = [edge := "+---" * columns + "+"]
    for number, row in enumerate(rows):
        cells = range(number * columns, (number + 1) * columns)
        rooms = "".join(
            f" {text} {'|' if east[cell] else ' '}" for text, cell in zip(row, cells, strict=True)
        )
        lines += [f"|{rooms[:-1]}|", "".join("+---" if south[cell] else "+   " for cell in cells) + "+"]
    return [*lines[:-1], edge]


class _Drawing:
    def __init__(self, domain: Domain, drawn: Grid, source: Source) -> None:
        self.drawn, self.source = drawn, source
        self.width = len(drawn.rows[0])
        self.lines = [row.ljust(self.width) for row in drawn.rows]
        corner = drawn.rows[0].lstrip()[0]
        self.corner, self.down, self.across, self.open = STYLES[corner]
        corners = {at for line in self.lines[::2] for at, character in enumerate(line) if character == corner}
        self.pitch = 2 if corner == "#" else self._pitch(corners)
        plain = [character for character, glyph in domain.legend.items() if not any(glyph[:-1])]
        self.blank = " " if " " in domain.legend or not plain else plain[0]
        self._check_size()

    def _pitch(self, corners: set[int]) -> int:
        """The width of a cell with one of its walls. A long wall may leave out the corners along it."""
        pitch = gcd(*corners)
        if pitch < 2:
            first = max(2, self.lines[0].find(self.corner, 1))
            marks = ((n, at, line[at : at + 1]) for n, line in enumerate(self.lines) for at in corners)
            strays = ((n, at) for n, at, mark in marks if at % first and mark == self.corner)
            hint = f"put each `{self.corner}` straight below the one above, with cells of one width"
            raise self._error("this corner is out of line", *min(strays, default=(0, 0)), hint=hint)
        return pitch

    def _check_size(self) -> None:
        hint = "a drawing starts and ends with walls, with one line or column of them between any two cells"
        if self.width <= self.pitch or (self.width - 1) % self.pitch:
            raise self._error("the drawing does not end with a wall", 0, self.width - 1, hint=hint)
        for number, line in enumerate(self.drawn.rows):
            # Only a gap in the east wall leaves a line short, once its spaces are trimmed.
            may_be_short = number % 2 == 1 and self.down == "|"
            if len(line) > self.width or (len(line) < self.width and not may_be_short):
                title = f"this line is too {'short' if len(line) < self.width else 'long'}"
                label = f"{len(line)} characters, but the first has {self.width}"
                raise self._error(title, number, min(len(line), self.width), label, "line up the east wall")
        if len(self.lines) < 3 or len(self.lines) % 2 == 0:
            raise self._error(
                "the drawing does not end with a line of walls", len(self.lines) - 1, 0, hint=hint
            )

    def _error(self, title: str, line: int, column: int, label: str = "", hint: str = "") -> InputError:
        return InputError(title, self.drawn.span(self.source, line, column), label, hint)

    def cell(self, line: int, left: int) -> str:
        text = self.lines[line][left + 1 : left + self.pitch]
        if len(text.strip()) > 1:
            hint = "a cell is one character, with spaces around it"
            raise self._error(
                "this cell holds several characters", line, left + len(text.rstrip()), hint=hint
            )
        return text.strip() or self.blank

    def wall_down(self, line: int, column: int) -> bool:
        return self._is_wall(line, column, 1, self.down)

    def wall_across(self, line: int, left: int) -> bool:
        return self._is_wall(line, left + 1, self.pitch - 1, self.across)

    def _is_wall(self, line: int, column: int, length: int, wall: str) -> bool:
        text = self.lines[line][column : column + length]
        if text.strip(wall) and text.strip(self.open):
            hint = f"write `{wall * length}` for a wall, and {listed(self.open.replace(' ', ''))} or spaces for none"
            raise self._error("this is neither a wall nor a way through", line, column, hint=hint)
        return text[0] == wall
