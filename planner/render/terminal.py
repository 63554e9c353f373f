"""Draws a state as lines of text. Every cell has a symbol, so nothing is lost without colour."""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from planner.language.tree import CELL, NONE
from planner.model.problem import Problem
from planner.model.state import State
from planner.render import colours
from planner.render.colours import Colour, mix
from planner.render.ground import Ground
from planner.render.looks import Look
from planner.render.pieces import Pieces
from planner.render.route import crossed

_ARROWS = {
    (-1, 0): "↑",
    (-1, 1): "↗",
    (0, 1): "→",
    (1, 1): "↘",
    (1, 0): "↓",
    (1, -1): "↙",
    (0, -1): "←",
    (-1, -1): "↖",
}
_PLAIN_ARROWS = dict(zip(_ARROWS, "^/>\\v/<\\", strict=True))
_FACING = {0: "^", 90: ">", 180: "v", 270: "<"}


class Glyph(NamedTuple):
    symbol: str
    ink: Colour
    paper: Colour | None = None  # None lets the ground show.
    bold: bool = False


FOG = Glyph("?", mix(colours.FOG, colours.PAPER, 0.15), colours.FOG)


class TerminalMap:
    """Make one for a problem, then ask it for the lines of each state."""

    def __init__(self, problem: Problem, *, unicode: bool = True) -> None:
        self.problem = problem
        self.ground, self.pieces = Ground.of(problem), Pieces(problem)
        self._arrows = _ARROWS if unicode else _PLAIN_ARROWS
        self._floor = self.ground.floor.symbol or ("·" if unicode else ".")
        self._visited = "•" if unicode else ","
        self._seen: dict[str, Glyph] = {}  # By name: what has been drawn, for the legend.
        self._codes: set[str] = set()
        hinted = [hint.text["symbol"] for hint in problem.domain.style if "symbol" in hint.text]
        ground = [self.ground[code].symbol for code in set(self.ground.kinds.of_map(problem.initial))]
        labels = [self._symbol(piece.look) for piece in self.pieces.standing(problem.initial)]
        self.narrowest = max(map(cell_len, [" ", *hinted, *ground]))
        numbers = [cell_len(symbol) + 1 for symbol in ground if symbol.isdigit()]
        self.cell_width = max([2, self.narrowest, *numbers, *map(cell_len, labels)])

    def lines(
        self,
        state: State,
        known: Container[int] | None = None,
        opponent: int | None = None,
        path: Sequence[int] = (),
        width: int | None = None,
        height: int | None = None,
        masked: Container[int] = (),
    ) -> list[Text]:
        """Lines of equal width. `width` and `height` crop them to a window around the agent.

        Cells not `known` are fog, and `masked` ones keep their hidden fields secret.
        """
        problem, size = self.problem, self.cell_width
        rows = _window(state.here // problem.columns, problem.rows, height)
        columns = _window(state.here % problem.columns, problem.columns, width and width // size)
        marks = self.marks(state, opponent, path)
        cells = (
            [row * problem.columns + column for row in rows for column in columns]
            if known is not None or masked
            else []
        )
        kinds = self.ground.kinds.of_map(state)
        for cell in cells:
            if cell in masked:
                marks.setdefault(cell, self._tile(self.ground.kinds.disguised(kinds[cell])))
        if known is not None:
            marks |= self.fog(known, cells) | {state.here: marks[state.here]}
        return self._draw(state, marks, {}, rows, columns, size)

    def whole(
        self,
        state: State,
        marks: Mapping[int, Glyph],
        washes: Mapping[int, float],
        width: int | None = None,
        height: int | None = None,
    ) -> list[Text]:
        """The whole map, shrunk if it must be to fit. `washes` tint the cells that a search has visited."""
        problem, size, step = self.problem, self.cell_width, self.shrinking(width, height)
        if width and problem.columns * size > width:
            size = self.narrowest if problem.columns * self.narrowest <= width and step == 1 else 2
        if washes:
            self._seen["explored"] = Glyph(
                self._visited, colours.MUTED, mix(colours.FLOOR, colours.EXPLORED, 0.4)
            )
        if step > 1:
            marks = {self.corner(cell, step): glyph for cell, glyph in marks.items()}
            washes = {self.corner(cell, step): share for cell, share in washes.items()}
        rows, columns = range(0, problem.rows, step), range(0, problem.columns, step)
        return self._draw(state, marks, washes, rows, columns, size)

    def shrinking(self, width: int | None, height: int | None = None) -> int:
        """How many cells each way one symbol must stand for."""
        columns, rows = self.problem.columns, self.problem.rows
        across = -(-columns // max(1, width // 2)) if width and columns * self.narrowest > width else 1
        return max(across, -(-rows // max(1, height)) if height else 1)

    def marks(self, state: State, opponent: int | None = None, path: Sequence[int] = ()) -> dict[int, Glyph]:
        """What is drawn over the ground, the topmost last."""
        marks = self._route(state, path)
        for cell, look in (*self.pieces.standing(state), *self.pieces.moving(state, opponent)):
            if cell != NONE and not look.faded and (look.shape != "ring" or cell != state.here):
                marks.pop(cell, None)
                marks[cell] = self._seen.setdefault(look.name, self._glyph(look))._replace(
                    symbol=self._symbol(look)
                )
        agent = self.pieces.agent
        facing = None if agent.label else _FACING.get(int(self.pieces.degrees(state) or 0))
        if facing and self.pieces.degrees(state) is not None:
            agent = agent._replace(symbol=agent.symbol + facing)
        marks.pop(state.here, None)
        marks[state.here] = self._seen[agent.name] = self._glyph(agent)
        return marks

    def fog(self, known: Container[int], cells: Iterable[int] | None = None) -> dict[int, Glyph]:
        cells = self.problem.every(CELL) if cells is None else cells
        fog = dict.fromkeys((cell for cell in cells if cell not in known), FOG)
        if fog:
            self._seen["not seen"] = FOG
        return fog

    def legend(self, width: int | None = None) -> Text:
        """What the symbols drawn so far stand for."""
        entries = dict(reversed(self._seen.items()))
        for code in sorted(self._codes, key=lambda code: self.ground.kinds.all[ord(code)]):
            if name := " + ".join(look.name for look in self.ground[code].looks):
                entries.setdefault(name, self._tile(code))
        lines = [Text()]
        for name, glyph in entries.items():
            entry = Text.assemble((glyph.symbol, _style(glyph, self.ground.floor_colour)), f" {name}")
            if lines[-1] and lines[-1].cell_len + entry.cell_len + 3 > (width or 100):
                lines.append(Text())
            lines[-1] += Text("   " if lines[-1] else "") + entry
        return Text("\n").join(lines)

    def _route(self, state: State, path: Sequence[int]) -> dict[int, Glyph]:
        look, marks = self.pieces.path, {}
        kinds = self.ground.kinds.of_map(state)
        for n, (source, target) in enumerate(pairwise(path)):
            if source != target:
                cells, offset = crossed(self.problem.columns, source, target)
                ink = look.colour or colours.along(colours.ROUTE, n / len(path))
                for cell in cells:
                    marks[cell] = Glyph(look.symbol or self._arrows[offset], ink, bold=True)
        if marks:
            self._seen[look.name] = Glyph(look.symbol or self._arrows[0, 1], look.colour or colours.ROUTE[0])
            marks[path[-1]] = Glyph(look.symbol or "x", look.colour or colours.ROUTE[-1], bold=True)
        # Shapes on the ground stay in view, with the route's arrow beside them.
        for cell, glyph in marks.items():
            if self.ground[kinds[cell]].tokens:
                under = self._tile(kinds[cell])
                marks[cell] = under._replace(symbol=under.symbol + glyph.symbol)
        return marks

    def _draw(
        self,
        state: State,
        marks: Mapping[int, Glyph],
        washes: Mapping[int, float],
        rows: range,
        columns: range,
        size: int,
    ) -> list[Text]:
        kinds, lines = self.ground.kinds.of_map(state), []
        drawn: dict[tuple[str, Glyph | None, float | None], tuple[str, str]] = {}
        for row in rows:
            line, first = Text(no_wrap=True), row * self.problem.columns
            cells = range(first + columns.start, first + columns.stop, columns.step)
            for key, run in groupby((kinds[cell], marks.get(cell), washes.get(cell)) for cell in cells):
                if key not in drawn:
                    drawn[key] = self._cell(*key, size)
                line.append(drawn[key][0] * sum(1 for _ in run), drawn[key][1])
            lines.append(line)
        return lines

    def _cell(self, code: str, mark: Glyph | None, wash: float | None, size: int) -> tuple[str, str]:
        glyph = under = self._tile(code)
        paper = self.ground[code].fill
        if mark is not FOG:
            self._codes.add(code)
        if wash is not None and not self.ground[code].tokens:
            paper = mix(paper, colours.EXPLORED, wash)
            symbol = self._visited if under.symbol == self._floor else under.symbol
            glyph = Glyph(symbol, mix(paper, colours.INK, 0.45))
        glyph = mark or glyph
        symbol = glyph.symbol
        while cell_len(symbol) > size:
            symbol = symbol[:-1]
        spare = size - cell_len(symbol)
        return " " * (spare // 2) + symbol + " " * (spare - spare // 2), _style(glyph, paper)

    def _tile(self, code: str) -> Glyph:
        tile = self.ground[code]
        if tile.tokens:
            return Glyph(tile.symbol, colours.readable_on(tile.from_afar), tile.from_afar, bold=True)
        contrast = 0.25 if tile.solid or not tile.symbol else 0.6
        return Glyph(
            tile.symbol or self._floor, mix(tile.fill, colours.readable_on(tile.fill), contrast), tile.fill
        )

    def _glyph(self, look: Look) -> Glyph:
        colour = look.colour or colours.INK
        if look.hollow or look.shape in ("ring", "dot"):
            return Glyph(look.symbol, colour, bold=True)
        return Glyph(look.symbol, colours.readable_on(colour), colour, bold=True)

    def _symbol(self, look: Look) -> str:
        """With the thing's number, if it has one."""
        number = look.label[1:]
        return look.symbol[0] + number if number.isdigit() and len(number) < 3 else look.symbol

    def corner(self, cell: int, step: int) -> int:
        row, column = divmod(cell, self.problem.columns)
        return (row - row % step) * self.problem.columns + column - column % step


def side_by_side(panels: Iterable[tuple[str, Sequence[Text]]], gap: int = 4) -> Text:
    """Titled maps in one row."""
    columns = [[Text(title, "bold"), *lines] for title, lines in panels]
    widths = [max(line.cell_len for line in column) + gap for column in columns]
    rows = []
    for parts in zip_longest(*columns, fillvalue=Text()):
        pads = [" " * (width - part.cell_len) for part, width in zip(parts, widths, strict=True)]
        rows.append(Text.assemble(*[x for pair in zip(parts, pads, strict=True) for x in pair][:-1]))
    return Text("\n", no_wrap=True).join(rows)


def _style(glyph: Glyph, paper: Colour) -> str:
    return f"{'bold ' * glyph.bold}{glyph.ink} on {glyph.paper or paper}"


def _window(centre: int, size: int, most: int | None) -> range:
    most = size if most is None else max(1, min(most, size))
    first = min(max(0, centre - most // 2), size - most)
    return range(first, first + most)
