"""Reads and changes the cells of a grid where they stand in a map's text, and nothing around them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from planner.maps.map import Map
from planner.maps.walls import STYLES, WallStyle, is_drawing
from planner.studio.maptext import MapText


class RowPlace(NamedTuple):
    line: int  # From 0.
    start: int  # Of its first cell.
    end: int  # Of its last cell.


class GridText:
    """`places` is empty unless each cell has a character of its own. That is not so in XML, or with run lengths."""

    def __init__(self, text: MapText) -> None:
        self.text, grid = text, text.map.grid
        self.rows, self.columns = grid.rows if grid else (), text.map.columns
        self.stride = grid.stride if grid else 1
        self.walls = _wall_style(text.map)
        self.width = self.stride - 1 if self.walls else 1  # Of a cell.
        self.places = self._places()

    def __getitem__(self, cell: int) -> str:
        """Nothing past the end of a short row."""
        row, column = divmod(cell, self.columns)
        return self.rows[row][column : column + 1]

    def cells_with(self, character: str) -> list[int]:
        rows = ((n, row) for n, row in enumerate(self.rows) if character in row)
        return [n * self.columns + at for n, row in rows for at, c in enumerate(row) if c == character]

    def spelled(self, character: str) -> str:
        """A cell's text. A drawing of walls leaves its blank cells empty, if it has done so before."""
        if self.walls:
            for cell in self.cells_with(character):
                number, at = self._locate(cell)
                if not self.text.line(number)[at : at + self.width].strip():
                    return " " * self.width
        return character.center(self.width)

    def set_cells(self, characters: Mapping[int, str], padding: str) -> None:
        """A short row grows by `padding` to reach a cell."""
        spellings = {character: self.spelled(character) for character in set(characters.values())}
        # What follows a row's last cell, such as a quote, must still do so when the row has grown.
        tails = [len(self.text.line(place.line)[place.end :]) for place in self.places]
        for cell, character in characters.items():
            number, at = self._locate(cell)
            line = self.text.line(number)
            end = len(line) - tails[cell // self.columns]
            body = line[:end].ljust(at, " " if self.walls else padding)
            self.text.lines[number] = _overwritten(body, at, spellings[character]) + line[end:]

    def flip_walls(self, edges: Iterable[tuple[int, str]]) -> None:
        """An edge is a cell and its side, east or south."""
        assert self.walls
        for cell, side in edges:
            number, at = self._locate(cell)
            if side == "east":
                at, width, wall = at + self.width, 1, self.walls.beside
            else:
                number, width, wall = number + 1, self.width, self.walls.below
            line = self.text.line(number)
            flipped = self.walls.ways[0] if line[at : at + 1] == wall else wall
            self.text.lines[number] = _overwritten(line, at, flipped * width)

    def _locate(self, cell: int) -> tuple[int, int]:
        """A cell's line, and its offset in it."""
        row, column = divmod(cell, self.columns)
        return self.places[row].line, self.places[row].start + column * self.stride

    def _places(self) -> list[RowPlace]:
        map, places = self.text.map, []
        if map.grid is None or len(map.grid.lines) != map.rows or not self.stride:
            return []
        for number, row in enumerate(self.rows):
            span = map.grid.span(map.source, number, 0)
            start = self.text.offset(span) - (self.stride // 2 - 1 if self.walls else 0)
            place = RowPlace(span.line - 1, start, start + (len(row) - 1) * self.stride + self.width)
            if not self.walls and self.text.line(place.line)[start : place.end : self.stride] != row:
                return []
            places.append(place)
        return places


def _wall_style(map: Map) -> WallStyle | None:
    grid = map.grid
    if not (grid and grid.lines and grid.stride > 1 and map.domain.walls):
        return None
    top = map.source.line(grid.lines[0] - 1)[max(0, grid.column - 1 - grid.stride // 2) :]
    return STYLES[top.lstrip()[0]] if is_drawing(map.domain, [top]) else None


def _overwritten(line: str, at: int, text: str) -> str:
    return line[:at].ljust(at) + text + line[at + len(text) :]
