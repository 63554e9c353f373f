"""The typed map: what a file says, in the terms of its domain."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from planner.language.diagnostics import Source, Span
from planner.language.domain import Domain
from planner.system.limits import expect_allocation

Table: TypeAlias = "array[int]"
Value: TypeAlias = int | tuple[int, ...]


class Item(NamedTuple):
    """One thing on a map. Attributes that it leaves out take their defaults."""

    attributes: dict[str, int]
    span: Span
    character: str = ""  # What the grid draws it as.
    cells: tuple[int, ...] = ()  # All of a piece's cells, in reading order, if it may have several.


class Grid(NamedTuple):
    """A map's characters, and where they stand in its source."""

    rows: Sequence[str]
    lines: Sequence[int] = ()  # Of each row. Empty if the source does not spell the rows out.
    column: int = 1
    stride: int = 1  # More if separators stand between the cells, and 0 if only the row's place is known.
    folded: bool = False  # All rows stand on one line.

    def span(self, source: Source, row: int, column: int) -> Span:
        if not self.lines:
            return Span(source, 1)
        position = column + (row * len(self.rows[0]) if self.folded else 0)
        return Span(source, self.lines[row], self.column + position * self.stride)


class Map:
    """Values are encoded as in `planner.language.tree`. `Problem` fills in defaults and checks ranges."""

    def __init__(self, domain: Domain, rows: int, columns: int, span: Span) -> None:
        self.domain = domain
        self.rows = rows
        self.columns = columns
        self.span = span  # Where the map begins.
        self.title: str | None = None
        self.solutions: tuple[Source, ...] = ()  # Stored with a level, as written. Lines keep their numbers.
        self.grid: Grid | None = None
        self.wall: tuple[str, int] | None = None  # The field and the value that a picture or a table put up.
        # A byte a cell, 0 where it is off the map. None if all are there.
        self.present: bytes | None = None
        self.layers: dict[str, Table] = {}  # Cell fields, with typecode b, i or q.
        # Single values of fields or indexed variables, laid on top.
        self.patches: dict[str, dict[int, int]] = {}
        self.values: dict[str, Value] = {}  # Places, parameters and the start values of variables.
        self.things: dict[str, list[Item]] = {}
        self.spans: dict[str, Span] = {}  # Where each value or layer was given, if known.

    @property
    def source(self) -> Source:
        return self.span.source

    def cell_span(self, cell: int) -> Span:
        if self.grid is None or not self.grid.lines:
            return self.span
        return self.grid.span(self.source, *divmod(cell, self.columns))


def chunked(text: str, size: int) -> list[str]:
    return [text[at : at + size] for at in range(0, len(text), size)]


def new_table(values: Sequence[int]) -> Table:
    """The values in the narrowest table that holds them."""
    return array(typecode_for(min(values, default=0), max(values, default=0)), values)


def filled_table(value: int, size: int, largest: int = 0) -> Table:
    """One value throughout, in the narrowest table that also has room for `largest`."""
    one = array(typecode_for(value, max(value, largest)), [value])
    expect_allocation(one.itemsize * size)
    return one * size


def typecode_for(low: int, high: int) -> str:
    widest = max(-low - 1, high)
    return "b" if widest < 1 << 7 else "i" if widest < 1 << 31 else "q"
