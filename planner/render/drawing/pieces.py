"""Draws a piece as one rounded outline around all of its cells."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from planner.render.drawing import icons
from planner.render.drawing.route import bezier
from planner.render.scene import HEXAGON_ROW, Polygon, Shape, TextLabel, hexagon
from planner.render.style import colours
from planner.render.style.looks import Look
from planner.render.style.outlines import Point

Parts: TypeAlias = Sequence[tuple[int, int]]  # Rows and columns from a piece's first cell.

_GAP, _ROUNDING = 0.07, 0.2  # In cells.
_SMALLEST_LETTERED = 11


def body(look: Look, parts: Parts, size: float, at: Point = (0, 0)) -> list[Shape]:
    """`at` is the middle of the piece's first cell."""
    fill, stroke, ink = icons.paints(look)
    loops = [[(at[0] + x * size, at[1] + y * size) for x, y in _rounded(loop)] for loop in _boundaries(parts)]
    width = max(0.5, size * 0.03)
    shapes: list[Shape] = [Polygon(loops[0], fill, stroke, width)]
    if len(loops) > 1:  # One path goes out to each loop and back, so that holes stay clear.
        whole = [point for loop in loops for point in (*loop, loop[0], loops[0][0])]
        shapes = [Polygon(whole, fill), *(Polygon(loop, None, stroke, width) for loop in loops)]
    if look.label and size >= _SMALLEST_LETTERED:
        x, y = middle(parts)
        height = max(8, size * min(0.44, 1 / len(look.label)))
        if look.faded:  # A route starts in the middle.
            x, y, height, ink = -0.24, -0.24, max(8, size * 0.24), colours.mix(stroke, colours.INK, 0.6)
        shapes.append(TextLabel((at[0] + x * size, at[1] + y * size), look.label, height, ink, bold=True))
    return shapes


def honeycomb(look: Look, parts: Parts, size: float, at: Point) -> list[Shape]:
    """A piece of several hexagons."""
    fill, stroke, ink = icons.paints(look)
    centres = [(at[0] + across * size / 2, at[1] + down * size * HEXAGON_ROW) for down, across in parts]
    shapes: list[Shape] = [Polygon(hexagon(centre, size), fill, stroke, size * 0.02) for centre in centres]
    if look.label and size >= _SMALLEST_LETTERED:
        shapes.append(
            TextLabel(at, look.label, max(8, size * min(0.44, 1 / len(look.label))), ink, bold=True)
        )
    return shapes


def middle(parts: Parts) -> Point:
    """The centre of a rectangle, or of the cell nearest to any other shape's, in cells across and down."""
    rows, columns = zip(*parts, strict=True)
    x, y = sum(columns) / len(parts), sum(rows) / len(parts)
    if len(parts) == (max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1):
        return x, y
    row, column = min(parts, key=lambda part: (part[0] - y) ** 2 + (part[1] - x) ** 2)
    return column, row


def _boundaries(parts: Parts) -> Iterator[list[tuple[Point, Point, Point]]]:
    """Each loop's corners, with the directions in and out. The piece is always on the right."""
    cells = {(column, row) for row, column in parts}
    # A side is a cell and the direction in which it is walked.
    ways = ((1, 0), (0, 1), (-1, 0), (0, -1))
    sides = {(x, y, dx, dy) for x, y in cells for dx, dy in ways if (x + dy, y - dx) not in cells}
    while sides:
        side, corners = min(sides), list[tuple[Point, Point, Point]]()
        while side in sides:
            sides.remove(side)
            x, y, dx, dy = side
            if (x + dx, y + dy) not in cells:
                side = x, y, -dy, dx
            elif (x + dx + dy, y + dy - dx) in cells:
                side = x + dx + dy, y + dy - dx, dy, -dx
            else:
                side = x + dx, y + dy, dx, dy
                continue
            corners.append(((x + (dx + dy) / 2, y + (dy - dx) / 2), (dx, dy), side[2:]))
        yield corners


def _rounded(corners: list[tuple[Point, Point, Point]]) -> Iterator[Point]:
    for (x, y), into, out in corners:
        x, y = x - _GAP * (into[1] + out[1]), y + _GAP * (into[0] + out[0])
        before = x - into[0] * _ROUNDING, y - into[1] * _ROUNDING
        after = x + out[0] * _ROUNDING, y + out[1] * _ROUNDING
        yield from (bezier([before, (x, y), after], n / 4) for n in range(5))
