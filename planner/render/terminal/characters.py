"""The symbols and colours of the terminal. Everything has a symbol, so nothing is lost without colour."""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import pairwise
from string import digits
from typing import NamedTuple

from rich.text import Text

from planner.language.domain import COMPASS
from planner.language.tree import NONE
from planner.model.problem import Problem
from planner.model.state import State
from planner.render.drawing.route import crossed
from planner.render.style import colours
from planner.render.style.colours import Colour, mix
from planner.render.style.looks import Look
from planner.render.style.markers import Marker, Markers
from planner.render.style.terrain import Terrain

EXPLORED_WASH = 0.4
_FACING: dict[float | None, str] = {0: "^", 90: ">", 180: "v", 270: "<"}
_LEGEND_WIDTH = 100


class Character(NamedTuple):
    symbol: str
    ink: Colour
    paper: Colour | None = None  # None lets the ground show.
    bold: bool = False
    prefix: str = ""  # Whose route it is. It is the first to go where there is no room.

    def style(self, ground: Colour) -> str:
        return f"{'bold ' if self.bold else ''}{self.ink} on {self.paper or ground}"


FOG = Character("?", mix(colours.FOG, colours.PAPER, 0.15), colours.FOG)


class Characters:
    """Remembers what it has handed out, for the legend."""

    def __init__(self, problem: Problem, unicode: bool) -> None:
        self.problem = problem
        self.terrain, self.markers = Terrain.of(problem), Markers(problem)
        self._arrows = dict(zip(COMPASS.values(), "↑↗→↘↓↙←↖" if unicode else "^/>\\v/<\\", strict=True))
        self._arrows |= {(0, 2): self._arrows[0, 1], (0, -2): self._arrows[0, -1]}  # Between hexagons.
        self._floor = self.terrain.floor.symbol or ("·" if unicode else ".")
        self._end = "•" if unicode else "*"
        self._visited = "•" if unicode else ","
        self._named: dict[str, Character] = {}
        self._tiles: dict[str, Character] = {}

    def tile(self, code: str) -> Character:
        if code not in self._tiles:
            tile = self.terrain[code]
            paper, contrast = tile.from_afar, 0.3 if tile.solid or not tile.symbol else 0.6
            ink = mix(paper, colours.readable_on(paper), 1 if tile.tokens else contrast)
            if tile.tokens and tile.tokens[-1].hollow:
                paper, ink = tile.fill, tile.from_afar
            self._tiles[code] = Character(tile.symbol or self._floor, ink, paper, bold=bool(tile.tokens))
        return self._tiles[code]

    def explored(self, code: str, wash: float) -> Character:
        tile, paper = self.terrain[code], mix(self.terrain[code].fill, colours.EXPLORED, wash)
        sample = mix(self.terrain.floor_colour, colours.EXPLORED, EXPLORED_WASH)
        self._named["explored"] = Character(self._visited, colours.MUTED, sample)
        own = self.tile(code)
        if tile.tokens or tile.solid:
            return own
        return Character(tile.symbol or self._visited, mix(paper, colours.INK, 0.5), paper)

    def marks(
        self,
        state: State,
        opponent: int | None = None,
        path: Sequence[int] = (),
        routes: Mapping[int, Character] | None = None,
    ) -> dict[int, Character]:
        """What is drawn over the ground, the topmost last. `path` is the agent's, and `routes` the others'."""
        markers, marks = self.markers, self.route(state, path) | dict(routes or {})
        agent, moving = markers.agent, markers.moving(state, opponent)
        for marker in (*markers.standing(state), *moving, Marker(state.here, agent)):
            cell, look, _ = marker
            if not look.faded and (look.shape != "ring" or cell != state.here or look is agent):
                for covered in marker.cells(self.problem.columns):
                    marks.pop(covered, None)
                    self._named.setdefault(look.name, _glyph(look))
                    marks[covered] = _glyph(look)._replace(symbol=numbered_symbol(look))
        if state.here != NONE and not agent.label:
            facing = _FACING.get(markers.degrees(state), "")
            marks[state.here] = marks[state.here]._replace(symbol=agent.symbol + facing)
        return marks

    def fog(self, known: Container[int], cells: Iterable[int]) -> dict[int, Character]:
        fog = dict.fromkeys((cell for cell in cells if cell not in known), FOG)
        if fog:
            self._named["not seen"] = FOG
        return fog

    def legend(self, width: int | None) -> Text:
        terrain, agent = self.terrain, self.markers.agent
        entries = ({agent.name: _glyph(agent)} if self.problem.domain.has_agent else {}) | self._named
        for code in sorted(self._tiles, key=lambda code: terrain.kinds.all[ord(code)]):
            if name := " + ".join(look.name for look in terrain[code].looks):
                tile = self._tiles[code]
                entries.setdefault(name, tile._replace(symbol=tile.symbol.rstrip(digits) or tile.symbol))
        if number := terrain.number_name():
            entries[number] = Character("digits:", colours.INK)
        lines = [Text()]
        for name, glyph in entries.items():
            entry = Text.assemble((glyph.symbol, glyph.style(terrain.floor_colour)), f" {name}")
            if lines[-1] and lines[-1].cell_len + entry.cell_len + 3 > (width or _LEGEND_WIDTH):
                lines.append(Text())
            lines[-1] += Text("   " if lines[-1] else "") + entry
        return Text("\n").join(lines)

    def route(
        self, state: State, path: Sequence[int], mover: Look | None = None, name: str = ""
    ) -> dict[int, Character]:
        """Each cell shows the way that a route last left it, after the `name` of its mover."""
        look, marks = self.markers.path, dict[int, Character]()
        colour = look.colour or (mover.colour if mover else None)
        for n, (source, target) in enumerate(pairwise(path)):
            if source != target and NONE not in (source, target):
                cells, offset = crossed(self.problem, source, target)
                ink = colours.for_a_line(colour) if colour else colours.along(colours.ROUTE, n / len(path))
                arrow = Character(look.symbol or self._arrows[offset], ink, None, True, name)
                marks |= dict.fromkeys(cells, arrow)
        if marks:
            sample = Character(look.symbol or self._arrows[0, 1], look.colour or colours.ROUTE[0])
            self._named[look.name] = sample
        if marks and path[-1] != NONE:
            end = look.symbol or (self._end if mover else "x")
            marks[path[-1]] = Character(end, colour or colours.ROUTE[-1], None, True, name)
        # Shapes on the ground stay in view, with the route's arrow beside them.
        kinds = self.terrain.kinds.of_map(state)
        for cell, glyph in marks.items():
            under = self.tile(kinds[cell])
            if self.terrain[kinds[cell]].tokens:
                marks[cell] = under._replace(symbol=under.symbol + glyph.symbol)
        return marks


def numbered_symbol(look: Look) -> str:
    """A symbol with its thing's number, if it has one that fits."""
    return f"{look.symbol[0]}{look.number}" if 0 < look.number < 100 else look.symbol


def _glyph(look: Look) -> Character:
    colour = look.colour or colours.INK
    if look.hollow or look.shape in ("ring", "dot"):
        return Character(look.symbol, colour, bold=True)
    return Character(look.symbol, colours.readable_on(colour), colour, bold=True)
