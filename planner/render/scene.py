"""The one description of a picture that every format is written from. Lengths are in CSS pixels."""

import math
import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from planner.render.style.colours import Colour
from planner.render.style.outlines import Point, placed

Key = TypeVar("Key", bound=Hashable)

FOREVER = sys.maxsize
# A hexagon is one cell wide, from side to side, and has a corner at the top.
HEXAGON_RADIUS, HEXAGON_ROW = 1 / math.sqrt(3), math.sqrt(3) / 2
_WIDTHS = dict.fromkeys(" !'(),-.:;Ifijlrt", 0.36) | dict.fromkeys("ABCDGHMNOQRUWmw@%", 0.86)


class Polygon(NamedTuple):
    points: Sequence[Point]
    fill: Colour | None
    stroke: Colour | None = None
    width: float = 0


class Disc(NamedTuple):
    centre: Point
    radius: float
    fill: Colour | None
    stroke: Colour | None = None
    width: float = 0


class Polyline(NamedTuple):
    points: Sequence[Point]
    colour: Colour
    width: float
    round_ends: bool = True
    opacity: float = 1


class TextLabel(NamedTuple):
    at: Point  # The middle of its height.
    text: str
    size: float
    colour: Colour
    anchor: str = "middle"  # Or start, or end.
    bold: bool = False


class Tiles(NamedTuple):
    """A block of cells, a character for each. Those that the palette lacks are left clear."""

    corner: Point
    size: float
    columns: int
    codes: str
    palette: Mapping[str, Colour]
    opacity: float = 1
    is_hexagonal: bool = False

    def hexagons(self) -> Iterator[tuple[list[Point], Colour]]:
        grid = CellGrid(self.corner, self.size, len(self.codes) // self.columns, self.columns, stagger=0)
        for cell, code in enumerate(self.codes):
            if code in self.palette:
                yield grid.outline(cell), self.palette[code]


Shape: TypeAlias = Polygon | Disc | Polyline | TextLabel | Tiles
Pose: TypeAlias = tuple[float, float, float]  # Across, down, and degrees clockwise.
# What a page or a film may hide, shrink or replace.
Part: TypeAlias = Literal["route", "badge", "marker", "explored", "caption"]


class Group(NamedTuple):
    """Shapes that show from one step to another. `still` says whether the picture of the whole story has them."""

    shapes: Sequence[Shape]
    first: int = 0
    last: int = FOREVER
    still: bool = True
    # With a track, the shapes lie around the origin and take its pose at each step.
    track: int | None = None
    part: Part | None = None

    @property
    def constant(self) -> bool:
        return self.first == 0 and self.last == FOREVER and self.track is None

    def shows(self, step: int | None) -> bool:
        return self.still if step is None else self.first <= step <= self.last


class CellGrid(NamedTuple):
    """Where the map's cells lie in a scene."""

    corner: Point
    size: float
    rows: int
    columns: int
    stagger: int | None = None  # If the cells are hexagons: `(row + column) % 2` of each.

    @property
    def pitch(self) -> Point:
        """From one column to the next, and from one row to the next, in cells."""
        return (1, 1) if self.stagger is None else (0.5, HEXAGON_ROW)

    @property
    def extent(self) -> Point:
        """Its width and its height."""
        (left, top), (right, bottom) = self.point(0, 0), self.point(self.columns - 1, self.rows - 1)
        return left + right - 2 * self.corner[0], top + bottom - 2 * self.corner[1]

    def point(self, column: float, row: float) -> Point:
        (across, down), top = self.pitch, 0.5 if self.stagger is None else HEXAGON_RADIUS
        x, y = column * across + 0.5, row * down + top
        return self.corner[0] + x * self.size, self.corner[1] + y * self.size

    def centre(self, cell: int) -> Point:
        row, column = divmod(cell, self.columns)
        return self.point(column, row)

    def outline(self, cell: int) -> list[Point]:
        """Of a hexagon."""
        return hexagon(self.centre(cell), self.size)


class Scene(NamedTuple):
    width: int
    height: int
    description: str
    items: Sequence[Group]  # From the bottom up.
    tracks: Sequence[Sequence[Pose]] = ()
    grid: CellGrid = CellGrid((0, 0), 1, 0, 0)

    def shapes(self, step: int | None = None) -> Iterator[Shape]:
        """One moment of the story, or with no step the still picture of all of it."""
        for item in self.items:
            if not item.shows(step):
                continue
            if item.track is None:
                yield from item.shapes
            else:
                yield from (_posed(shape, self.tracks[item.track][step or 0]) for shape in item.shapes)


def as_part(part: Part, groups: Iterable[Group]) -> list[Group]:
    return [group._replace(part=part) for group in groups]


def spells(moments: Iterable[Iterable[Key]]) -> list[tuple[Key, int, int]]:
    """Each unbroken stretch of steps in which something is present, in order of appearance."""
    found: list[tuple[Key, int, int]] = []
    current: dict[Key, int] = {}
    previous = None
    for step, moment in enumerate(moments):
        if moment is previous:
            continue
        present, previous = dict.fromkeys(moment), moment
        for key in current.keys() - present.keys():
            position = current.pop(key)
            found[position] = key, found[position][1], step - 1
        for key in present:
            if key not in current:
                current[key] = len(found)
                found.append((key, step, FOREVER))
    return found


def box(left: float, top: float, width: float, height: float) -> list[Point]:
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]


def hexagon(centre: Point, width: float) -> list[Point]:
    return [placed(((0, -HEXAGON_RADIUS),), centre, width, 60 * corner)[0] for corner in range(6)]


def text_width(text: str, size: float) -> float:
    """A generous estimate, so that the layout does not depend on which fonts are installed."""
    return size * sum(_WIDTHS.get(character, 0.62 if character < "\u2e80" else 1) for character in text)


def _posed(shape: Shape, pose: Pose) -> Shape:
    def moved(*points: Point) -> list[Point]:
        return placed(points, pose[:2], 1, pose[2])

    match shape:
        case Polygon() | Polyline():
            return shape._replace(points=moved(*shape.points))
        case Disc():
            return shape._replace(centre=moved(shape.centre)[0])
        case TextLabel():
            return shape._replace(at=moved(shape.at)[0])
    return shape._replace(corner=moved(shape.corner)[0])
