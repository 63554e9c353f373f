"""Reads and writes grids that draw walls between their cells.

    +--+--+       #####
    |S    |       #S-.#
    +--+  +       ###-#
    |X    |       #X-.#
    +--+--+       #####

Both have a line of walls above and below each row of cells, and a column of them on either side of each cell.
"""

from array import array
from collections.abc import Callable, Sequence
from functools import partial
from math import gcd
from typing import NamedTuple

from planner.language.diagnostics import InputError, Source, Span, listed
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
    style, width, span = STYLES[drawn.rows[0].lstrip()[0]], len(drawn.rows[0]), partial(drawn.span, source)
    pitch = 2 if style.corner == "#" else _pitch(drawn.rows, style.corner, span)
    _check_size(drawn.rows, pitch, style, span)
    lines, lefts = [row.ljust(width) for row in drawn.rows], range(1, width, pitch)
    plain = [character for character, glyph in domain.legend.items() if not any(glyph[:-1])]
    blank = " " if " " in domain.legend or not plain else plain[0]

    def cell(line: int, left: int) -> str:
        text = lines[line][left : left + pitch - 1]
        if len(text.strip()) > 1:
            hint, last = "a cell is one character, with spaces around it", left + len(text.rstrip()) - 1
            raise InputError("this cell holds several characters", span(line, last), hint=hint)
        return text.strip() or blank

    def is_wall(line: int, column: int, wall: str) -> bool:
        text = lines[line][column : column + len(wall)]
        if text != wall and text.strip(style.ways):
            hint = f"write `{wall}` for a wall, and {listed(style.ways.replace(' ', ''))} or spaces for none"
            raise InputError("this is neither a wall nor a way through", span(line, column), hint=hint)
        return text == wall

    rows, east, south = [], array("b"), array("b")
    for line in range(len(lines)):  # The map's edge stops a move by itself, so the outer wall is not kept.
        if line % 2:
            _, *inner, _ = (is_wall(line, at, style.beside) for at in range(0, width, pitch))
            east.extend([*inner, False])
            rows.append("".join(cell(line, left) for left in lefts))
        else:
            south.extend(is_wall(line, left, style.below * (pitch - 1)) for left in lefts)
    south = south[len(lefts) : -len(lefts)] + array("b", bytes(len(lefts)))
    return Grid(rows, drawn.lines[1::2], drawn.column + pitch // 2, pitch), east, south


def _pitch(lines: Sequence[str], corner: str, span: Callable[[int, int], Span]) -> int:
    """The width of a cell with one of its walls. A long wall may leave out the corners along it."""
    corners = [(n, at) for n in range(0, len(lines), 2) for at, mark in enumerate(lines[n]) if mark == corner]
    if (pitch := gcd(*{at for _, at in corners})) < 2:
        first = max(2, lines[0].find(corner, 1))
        stray = next(((n, at) for n, at in corners if at % first), (0, 0))
        hint = f"put each `{corner}` straight below the one above, with cells of one width"
        raise InputError("this corner is out of line", span(*stray), hint=hint)
    return pitch


def _check_size(lines: Sequence[str], pitch: int, style: WallStyle, span: Callable[[int, int], Span]) -> None:
    hint = "a drawing starts and ends with walls, with one line or column of them between any two cells"
    if (width := len(lines[0])) <= pitch or (width - 1) % pitch:
        raise InputError("the drawing does not end with a wall", span(0, width - 1), hint=hint)
    for number, line in enumerate(lines):
        # Only a gap in the east wall leaves a line short, once its spaces are trimmed.
        may_be_short = number % 2 == 1 and style.beside == "|"
        if len(line) > width or (len(line) < width and not may_be_short):
            title = f"this line is too {'short' if len(line) < width else 'long'}"
            label = f"{len(line)} characters, but the first has {width}"
            raise InputError(title, span(number, min(len(line), width)), label, "line up the east wall")
    if len(lines) < 3 or len(lines) % 2 == 0:
        raise InputError("the drawing does not end with a line of walls", span(len(lines) - 1, 0), hint=hint)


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
