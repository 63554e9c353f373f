"""Draws a state as lines of text."""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import groupby, zip_longest
from math import ceil

from rich.cells import cell_len
from rich.text import Text

from planner.language.tree import NONE
from planner.model.problem import Problem
from planner.model.state import State
from planner.render.style import colours
from planner.render.style.walls import Walls
from planner.render.terminal.characters import Character, Characters, numbered_symbol
from planner.render.terminal.walls import walled


class TerminalMap:
    """Make one for a problem, then ask it for the lines of each state."""

    def __init__(self, problem: Problem, *, unicode: bool = True) -> None:
        self.problem, self._unicode = problem, unicode
        self.characters = characters = Characters(problem, unicode)
        self._terrain = terrain = characters.terrain
        symbols = [hint.text["symbol"] for hint in problem.domain.style if "symbol" in hint.text]
        symbols += [terrain[code].symbol for code in set(terrain.kinds.of_map(problem.initial))]
        self._narrowest = max(map(cell_len, [" ", *symbols]))
        symbols += [f"{symbol} " for symbol in symbols if symbol[-1:].isdigit()]  # To keep numbers apart.
        symbols += [numbered_symbol(piece.look) for piece in characters.markers.standing(problem.initial)]
        movers = [m for m in characters.markers.moving(problem.initial) if m.is_steered]
        symbols += [f" {numbered_symbol(marker.look)} "[:3] for marker in movers]  # With room for an arrow.
        self._spacing = 2 if problem.domain.walls else 1  # Walls take a line between any two rows.
        self._cell_width = max(map(cell_len, ["  ", *symbols]))

    def lines(
        self,
        state: State,
        known: Container[int] | None = None,
        opponent: int | None = None,
        path: Sequence[int] = (),
        width: int | None = None,
        height: int | None = None,
    ) -> list[Text]:
        """Lines of equal width. `width` and `height` crop them to a window around the agent, or another mover.

        Cells not `known` are fog.
        """
        problem, characters, spacing = self.problem, self.characters, self._spacing
        places = (state.here, *(marker.cell for marker in characters.markers.moving(state)))
        row, column = divmod(next((cell for cell in places if cell != NONE), 0), problem.columns)
        rows = _window(row, problem.rows, height and (height + 1 - spacing) // spacing)
        pitch = self._cell_width + spacing - 1
        columns = _window(column, problem.columns, width and (width + 1 - spacing) // pitch)
        marks = characters.marks(state, opponent, path)
        if known is not None:
            cells = (row * problem.columns + column for row in rows for column in columns)
            marks |= characters.fog(known, (cell for cell in cells if cell != state.here))
        return self._draw(state, marks, {}, rows, columns, self._cell_width)

    def whole(
        self,
        state: State,
        marks: Mapping[int, Character],
        washes: Mapping[int, float],
        width: int | None = None,
        height: int | None = None,
    ) -> list[Text]:
        """The whole map, shrunk if it must be to fit. `washes` tint the cells that a search has visited."""
        problem, size, step = self.problem, self._cell_width, self.shrinking(width, height)
        if step > 1:
            size = 2
            marks = {self.corner(cell, step): glyph for cell, glyph in marks.items()}
            washes = {self.corner(cell, step): share for cell, share in washes.items()}
        elif width:
            size = max(1, min(size, (width + 1 - self._spacing) // problem.columns + 1 - self._spacing))
        rows, columns = range(0, problem.rows, step), range(0, problem.columns, step)
        return self._draw(state, marks, washes, rows, columns, size)

    def shrinking(self, width: int | None, height: int | None = None) -> int:
        """How many cells each way one symbol must stand for."""
        columns, rows = self.problem.columns, self.problem.rows
        walls = self._spacing - 1
        fits_down = height is None or rows * self._spacing + walls <= height
        if fits_down and (not width or columns * (self._narrowest + walls) + walls <= width):
            return 1
        down = ceil(rows / max(1, height)) if height is not None else 1
        return max(down, self._spacing, ceil(columns / max(1, width // 2)) if width else 1)

    def corner(self, cell: int, step: int) -> int:
        """The cell that stands for another on a shrunk map."""
        row, column = divmod(cell, self.problem.columns)
        return (row - row % step) * self.problem.columns + column - column % step

    def legend(self, width: int | None = None) -> Text:
        """What the symbols drawn so far stand for."""
        return self.characters.legend(width)

    def _draw(
        self,
        state: State,
        marks: Mapping[int, Character],
        washes: Mapping[int, float],
        rows: range,
        columns: range,
        size: int,
    ) -> list[Text]:
        lines, codes = [], self._terrain.kinds.of_map(state)
        drawn: dict[tuple[str, Character | None, float | None], tuple[str, str]] = {}
        if self.problem.domain.walls and rows.step == 1:
            grid = [[row * self.problem.columns + column for column in columns] for row in rows]
            texts = [
                [Text(*self._cell(codes[c], marks.get(c), washes.get(c), size)) for c in line]
                for line in grid
            ]
            floor = self._terrain.floor_colour
            style = f"{colours.readable_on(floor)} on {floor}"
            return walled(texts, Walls(self.problem, state), rows, columns, style, self._unicode)
        for row in rows:
            line, first = Text(no_wrap=True), row * self.problem.columns
            cells = range(first + columns.start, first + columns.stop, columns.step)
            for key, run in groupby((codes[cell], marks.get(cell), washes.get(cell)) for cell in cells):
                if key not in drawn:
                    drawn[key] = self._cell(*key, size)
                line.append(drawn[key][0] * sum(1 for _ in run), drawn[key][1])
            lines.append(line)
        return lines

    def _cell(self, code: str, mark: Character | None, wash: float | None, size: int) -> tuple[str, str]:
        explored = None if wash is None else self.characters.explored(code, wash)
        glyph = mark or explored or self.characters.tile(code)
        symbol = glyph.prefix + glyph.symbol
        symbol = symbol if cell_len(symbol) <= size else glyph.symbol
        while cell_len(symbol) > size:
            symbol = symbol[:-1]
        spare = size - cell_len(symbol)
        paper = (explored and explored.paper) or self._terrain[code].fill
        return " " * (spare // 2) + symbol + " " * (spare - spare // 2), glyph.style(paper)


def side_by_side(panels: Iterable[tuple[str, Sequence[Text]]], gap: int = 4) -> Text:
    """Titled maps in one row."""
    columns = [[Text(title, "bold"), *lines] for title, lines in panels]
    widths = [max(line.cell_len for line in column) + gap for column in columns]
    rows = []
    for parts in zip_longest(*columns, fillvalue=Text()):
        padded = (Text.assemble(part, " " * (widths[n] - part.cell_len)) for n, part in enumerate(parts[:-1]))
        rows.append(Text.assemble(*padded, parts[-1]))
    return Text("\n", no_wrap=True).join(rows)


def _window(centre: int, size: int, most: int | None) -> range:
    most = size if most is None else max(1, min(most, size))
    first = min(max(0, centre - most // 2), size - most)
    return range(first, first + most)
