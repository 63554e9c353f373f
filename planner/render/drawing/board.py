"""Draws the map of a story: its ground, what stands on it, and the fog, each with the steps at which it shows."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import groupby, pairwise
from operator import ne

from planner.language.tree import CELL, NONE
from planner.model.problem import Problem
from planner.render.drawing import icons, pieces
from planner.render.scene import (
    FOREVER,
    CellGrid,
    Group,
    Polygon,
    Polyline,
    Pose,
    Shape,
    TextLabel,
    Tiles,
    box,
    spells,
)
from planner.render.story import Story
from planner.render.style import colours
from planner.render.style.colours import Colour, mix
from planner.render.style.kinds import OFF_MAP
from planner.render.style.markers import Marker, Markers
from planner.render.style.outlines import Point
from planner.render.style.terrain import Terrain, Tile
from planner.system.limits import interruptible

DETAILED = 7  # Cells narrower than this many pixels get a colour and nothing more.
FOG_OPACITY = 0.8
DISGUISE_OPACITY = 0.8
_NUMBERED = 13
_WIDEST_CELL, _ROOM, _ROOM_FOR_HUGE_MAPS = 52, (980, 780), 1024
_INTRICATE = 0.2  # Ground that changes at this share of its cells would drown the route, and is paled.


def grid_of(problem: Problem, corner: Point = (0, 0), size: float = 1) -> CellGrid:
    first = next(iter(problem.every(CELL)), 0)
    stagger = sum(divmod(first, problem.columns)) % 2 if problem.domain.is_hexagonal else None
    return CellGrid(corner, size, problem.rows, problem.columns, stagger)


def cell_size(story: Story) -> float:
    """A route that winds over the same cells again and again needs more room in each, as does a tiny board."""
    columns, rows = map(math.ceil, grid_of(story.problem).extent)
    winding = story.steps > 2.5 * len(set(story.path))
    roomy = winding if story.problem.domain.has_agent else max(rows, columns) <= 5
    size = min(_WIDEST_CELL * 3 // 2 if roomy else _WIDEST_CELL, _ROOM[0] // columns, _ROOM[1] // rows)
    if size >= 4:
        return size
    fitting = _ROOM_FOR_HUGE_MAPS / max(rows, columns)
    return min(4, int(fitting)) if fitting >= 1 else fitting


class BoardPainter:
    """With `animated` false, only what the still picture needs is worked out."""

    def __init__(self, story: Story, corner: Point, size: float, animated: bool) -> None:
        self.story, self.corner, self.size = story, corner, size
        self.problem = problem = story.problem
        self.terrain, self.markers = Terrain.of(problem), Markers(problem)
        self.grid, self.is_hexagonal = grid_of(problem, corner, size), problem.domain.is_hexagonal
        self.width, self.height = self.grid.extent
        self.point, self.centre = self.grid.point, self.grid.centre
        self.frames = story.frames if animated else story.frames[:1]
        self.kinds = self.terrain.kinds.of_map(story.frames[0].state)
        self._cell_counts = Counter(interruptible(self.kinds))
        self.tracks: list[list[Pose]] = []
        self.radius = size * 0.36 if size >= _NUMBERED else 7  # A piece must show even on a huge map.
        sample = self.kinds[len(self.kinds) // 2 :][:10_000]
        self.paling = 0.5 if size < 4 and sum(map(ne, sample, sample[1:])) > _INTRICATE * len(sample) else 0
        self._history: dict[int, list[tuple[int, str]]] = defaultdict(list)  # Each cell's later kinds.
        for step, (before, after) in enumerate(pairwise(self.frames), 1):
            for cell, code in self.terrain.kinds.changed(before.state, after.state).items():
                self._history[cell].append((step, code))
        self.codes = set(self._cell_counts) | {code for later in self._history.values() for _, code in later}

    @cached_property
    def journeys(self) -> list[tuple[Marker, ...]]:
        return self.markers.journeys(self.story.frames)

    @cached_property
    def open_cells(self) -> int:
        return sum(cells for code, cells in self._cell_counts.items() if not self.terrain[code].solid)

    @cached_property
    def is_crowded(self) -> bool:
        """Whether routes would not show on it: pieces fill it, or nothing stands on it and the cells are the puzzle."""
        movers = [journey[0].mover for journey in self.journeys if journey[0].mover]
        covered = [len(mover.parts) for mover in movers if mover.is_piece]
        if self.problem.domain.has_agent:
            return False
        return not movers or max(covered, default=1) > 1 or 3 * sum(covered) > self.open_cells

    def figure(self, marker: Marker, at: Point = (0, 0)) -> list[Shape]:
        """A mover, with the middle of its first cell at a point."""
        look, mover = marker.look, marker.mover
        if mover and len(mover.parts) > 1 and self.is_hexagonal:
            return pieces.honeycomb(look, mover.parts, self.size, at)
        if mover and (len(mover.parts) > 1 or (mover.is_piece and look.shape == "square")):
            return pieces.body(look, mover.parts, self.size, at)
        return icons.icon(look, at, self.radius)

    def tiles(self, codes: str, palette: Mapping[str, Colour], opacity: float = 1) -> Tiles:
        """A colour for each cell of the board."""
        if self.is_hexagonal:  # A gap would cover half of each neighbour.
            palette = {code: colour for code, colour in palette.items() if code != OFF_MAP}
        return Tiles(self.corner, self.size, self.problem.columns, codes, palette, opacity, self.is_hexagonal)

    def cells(self) -> Iterator[Group]:
        palette = {code: self._fill(code) for code in sorted(self.codes)}
        yield Group([self.tiles(self.kinds, palette)])
        patches: dict[tuple[int, int], list[Shape]] = defaultdict(list)
        for cell in self._history:
            for code, first, last in self._spells(cell):
                if palette[code] != palette[self.kinds[cell]]:
                    patches[first, last].append(self._patch(cell, palette[code]))
        yield from (Group(shapes, *spell, still=False) for spell, shapes in patches.items())
        yield Group(list(self._grid()))

    def numbers(self) -> Iterator[Group]:
        codes = [code for code in self.codes if self.terrain[code].label]
        return self._in_cells(codes if self.size >= _NUMBERED else [], self._number)

    def tokens(self) -> Iterator[Group]:
        codes = [code for code in self.codes if self.terrain[code].tokens]
        return self._in_cells(codes if self.size >= DETAILED else [], self._tokens)

    def _in_cells(self, codes: list[str], draw: Callable[[int, Tile], list[Shape]]) -> Iterator[Group]:
        if not codes:
            return
        found = re.finditer(f"[{re.escape(''.join(codes))}]", self.kinds)
        groups: dict[tuple[int, int], list[Shape]] = defaultdict(list)
        for cell in sorted({match.start() for match in found} | self._history.keys()):
            for code, first, last in self._spells(cell):
                groups[first, last] += draw(cell, self.terrain[code])
        yield from (Group(shapes, *spell, spell[0] == 0) for spell, shapes in groups.items() if shapes)

    def standing(self) -> Iterator[Group]:
        numbers = Counter(marker.look.name for marker in self.markers.standing(self.frames[0].state))
        for marker, first, last in spells(self.markers.standing(frame.state) for frame in self.frames):
            # Many large pieces would hide the map.
            least = min(8, 28 / math.sqrt(numbers[marker.look.name] or 1)) if self.size < _NUMBERED else 0
            radius = max(self.size * 0.36, least) * (1.12 if marker.look.shape == "ring" else 1)
            yield Group(icons.icon(marker.look, self.centre(marker.cell), radius), first, last, first == 0)

    def fog(self) -> Iterator[Group]:
        """Darkens what the agent has not seen, and pales what it has not yet found out."""
        problem, frames = self.problem, self.story.frames
        if not self.story.is_game:
            return
        for field in problem.domain.game.hidden:
            secret, found = bytearray(map(bool, problem.table(field))), [frame.revealed for frame in frames]
            yield from self._veil(secret, found, self.terrain.floor_colour, DISGUISE_OPACITY)
        if frames[0].seen is not None:
            unseen = bytearray(problem.map.present or b"\1" * len(self.kinds))
            yield from self._veil(unseen, [frame.seen or () for frame in frames], colours.FOG, FOG_OPACITY)

    def movers(self) -> Iterator[Group]:
        """Whatever moves, and last the agent."""
        for journey in self.journeys:
            moments = journey[: len(self.frames)]
            cells = _lingering([marker.cell for marker in moments])
            headings = [self.markers.degrees_of_mover(moments[0].mover, frame.state) for frame in self.frames]
            yield from self._nose(moments[0].look.colour, self.radius, cells, headings)
            track = self._track(cells)
            for _, first, last in spells([True] if marker.cell != NONE else [] for marker in moments):
                yield Group(self.figure(moments[0]), first, last, first == 0, track)
        if self.problem.domain.has_agent:
            yield from self._agent()

    def _agent(self) -> Iterator[Group]:
        """With its heading and its load."""
        frames, markers, radius = self.frames, self.markers, max(self.radius * 0.92, 4)
        cells = [frame.state.here for frame in frames]
        headings = [markers.degrees(frame.state) for frame in frames]
        yield from self._nose(markers.agent.colour, radius, cells, headings)
        track = self._track(cells)
        yield Group(icons.icon(markers.agent, (0, 0), radius, colours.PAPER), track=track)
        for (slot, look), first, last in spells(enumerate(markers.carried(frame.state)) for frame in frames):
            at = radius * (0.7 - 1.1 * slot), radius * 0.7
            yield Group(icons.icon(look, at, radius * 0.62, colours.PAPER), first, last, first == 0, track)

    def _nose(
        self, colour: Colour | None, radius: float, cells: list[int], headings: list[float | None]
    ) -> Iterator[Group]:
        for _, first, last in spells([] if degrees is None else [True] for degrees in headings):
            nose = icons.nose(mix(colour or colours.AGENT, colours.INK, 0.6), radius)
            yield Group([nose], first, last, first == 0, self._track(cells, headings))

    def _track(self, cells: list[int], headings: list[float | None] | None = None) -> int:
        poses, turned = [], 0.0
        for cell, degrees in zip(cells, headings or [0.0] * len(cells), strict=True):
            if degrees is not None:
                turned += (degrees - turned + 180) % 360 - 180  # A page animates the shorter turn.
            poses.append((*self.centre(cell), turned))
        self.tracks.append(poses)
        return len(self.tracks) - 1

    def _spells(self, cell: int) -> Iterator[tuple[str, int, int]]:
        """Each kind that a cell takes, with its first and last step."""
        changes = [(0, self.kinds[cell]), *self._history.get(cell, ())]
        starts = [next(same) for _, same in groupby(changes, key=lambda change: change[1])]
        for (first, code), (following, _) in pairwise([*starts, (FOREVER + 1, "")]):
            yield code, first, following - 1

    def _fill(self, code: str) -> Colour:
        tile = self.terrain[code]
        return tile.fill if self.size >= DETAILED else mix(tile.from_afar, colours.PAPER, self.paling)

    def _patch(self, cell: int, colour: Colour, opacity: float = 1) -> Tiles:
        (x, y), (left, top) = self.centre(cell), self.grid._replace(corner=(0, 0)).centre(0)
        return Tiles((x - left, y - top), self.size, 1, "\1", {"\1": colour}, opacity, self.is_hexagonal)

    def _tokens(self, cell: int, tile: Tile) -> list[Shape]:
        radii = [self.size * 0.37 * 0.72**depth for depth in range(len(tile.tokens))]
        if self.size < _NUMBERED and any(look.label for look in tile.tokens) and self._few_letters:
            radii = [self.radius] * len(radii)
        tokens = zip(tile.tokens, radii, strict=True)
        return [shape for look, radius in tokens for shape in icons.icon(look, self.centre(cell), radius)]

    @cached_property
    def _few_letters(self) -> bool:
        """Whether the map's letters could be drawn larger than their cells without hiding it."""
        kinds = self.terrain.kinds.all
        lettered = sum(cells for code, cells in self._cell_counts.items() if any(kinds[ord(code)].letters))
        return 0 < lettered <= len(self.kinds) // 50

    def _number(self, cell: int, tile: Tile) -> list[Shape]:
        (x, y), size, ink = self.centre(cell), self.size, mix(tile.fill, colours.readable_on(tile.fill), 0.7)
        if not tile.label:
            return []
        if size >= 30 and (self.story.steps or tile.tokens):  # In a corner, nothing hides it.
            corner = x - size * 0.44, y - size * (0.2 if self.is_hexagonal else 0.31)
            return [TextLabel(corner, tile.label, size * 0.27, ink, "start")]
        return [TextLabel((x, y), tile.label, min(size * 0.9 / (1 + len(tile.label) / 2), 18), ink)]

    def _grid(self) -> Iterator[Shape]:
        (left, top), size, problem = self.corner, self.size, self.problem
        width = 1 if size > 14 else 0.5
        if self.is_hexagonal:
            ink = mix(colours.PAPER, colours.INK, 0.25)
            cells = problem.every(CELL) if size >= DETAILED else ()
            yield from (Polygon(self.grid.outline(cell), None, ink, width) for cell in cells)
            return
        if size >= DETAILED:
            ink = colours.readable_on(self.terrain.floor_colour)
            for y in (top + row * size for row in range(1, problem.rows)):
                yield Polyline([(left, y), (left + self.width, y)], ink, width, False, 0.09)
            for x in (left + column * size for column in range(1, problem.columns)):
                yield Polyline([(x, top), (x, top + self.height)], ink, width, False, 0.09)
        if OFF_MAP in self.codes:
            yield self.tiles(self.kinds, {OFF_MAP: colours.PAPER})
        else:
            frame = box(left, top, self.width, self.height)
            yield Polygon(frame, None, mix(colours.PAPER, colours.INK, 0.4), 1)

    def _veil(
        self, mask: bytearray, lifted: list[tuple[int, ...]], colour: Colour, opacity: float
    ) -> Iterator[Group]:
        for step, cells in enumerate(lifted):
            patches = [self._patch(cell, colour, opacity) for cell in cells if mask[cell]]
            for cell in cells:
                mask[cell] = 0
            if step and patches:
                yield Group(patches, 0, step - 1, still=False)
        yield Group([self.tiles(mask.decode("latin-1"), {"\1": colour}, opacity)])


def _lingering(cells: list[int]) -> list[int]:
    """Off the map, a mover waits where it will next appear, so that it does not glide in from a corner."""
    waiting, backwards = max(0, *cells), []
    for cell in reversed(cells):
        waiting = waiting if cell == NONE else cell
        backwards.append(waiting)
    return backwards[::-1]
