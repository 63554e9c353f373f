"""A map under construction, and the search for free cells on it."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy

from planner.generator.recipe import Ingredient
from planner.generator.rng import Rng
from planner.language.diagnostics import Span
from planner.language.domain import Domain
from planner.maps.map import Map
from planner.model.problem import Problem

FREE, CLAIMED, TAKEN = range(3)  # A claimed cell is in some thing's zone, and is used only for want of room.
_TRIES = 12
_BESIDE = ((-1, 0), (0, -1), (0, 1), (1, 0))
_AROUND = sorted([*_BESIDE, (-1, -1), (-1, 1), (1, -1), (1, 1)])


class Crowded(Exception):
    """There is no room left for what is named."""


class MapDraft:
    """`map` holds what the characters do not: places, things, values and drawn fields."""

    def __init__(self, map: Map, rng: Rng) -> None:
        self.domain, self.map, self.rng = map.domain, map, rng
        self.rows, self.columns = map.rows, map.columns
        self.characters = [""] * (map.rows * map.columns)
        self.use = bytearray(map.rows * map.columns)
        self.fixed: set[int] = set()  # The cells that the recipe or the user has settled.
        self.fills: list[str] = []  # The characters for the cells that are left.
        self.border: set[int] = set()
        self.pieces: list[tuple[Ingredient, tuple[int, ...]]] = []  # Those on the grid, with their cells.
        self.rewrites: list[dict[int, str]] = []  # What each `replace` overwrote.
        self.plan: list[str] = []  # The way back from a scramble.
        self.scrambled = False
        self.least_cost: float = 0

    def copy(self) -> MapDraft:
        """A finished draft, to be edited."""
        twin = copy(self)
        twin.characters, twin.map = self.characters[:], copy(self.map)
        twin.use, twin.pieces = self.use[:], self.pieces[:]
        twin.map.values = dict(self.map.values)
        twin.map.patches = {name: dict(values) for name, values in self.map.patches.items()}
        twin.map.things = {
            name: [item._replace(attributes=dict(item.attributes)) for item in items]
            for name, items in self.map.things.items()
        }
        return twin

    def free_cell(self, name: str) -> int:
        use, fraction = self.use, self.rng.fraction
        for _ in range(_TRIES):
            cell = int(fraction() * len(use))
            if use[cell] == FREE:
                return cell
        for wanted, start in ((FREE, cell), (FREE, 0), (CLAIMED, cell), (CLAIMED, 0)):
            if (found := use.find(wanted, start)) >= 0:
                return found
        raise Crowded(name)

    def put(self, cell: int, character: str = "") -> int:
        self.characters[cell], self.use[cell] = character, TAKEN
        return cell

    def cells_at(self, cell: int, offsets: Iterable[tuple[int, int]]) -> list[int]:
        """Those that are on the map."""
        row, column = divmod(cell, self.columns)
        inside = ((r, c) for r, c in offsets if 0 <= row + r < self.rows and 0 <= column + c < self.columns)
        return [cell + r * self.columns + c for r, c in inside]

    def around(self, cell: int, diagonals: bool = False) -> list[int]:
        if self.domain.is_hexagonal:
            return self.cells_at(cell, self.domain.offsets)
        return self.cells_at(cell, _AROUND if diagonals else _BESIDE)

    def edge(self) -> set[int]:
        size, width = len(self.use), self.columns
        if self.domain.is_hexagonal:
            return {
                cell for cell in range(size) if self.characters[cell] != " " and len(self.around(cell)) < 6
            }
        bottom = range(size - width, size)
        return {*range(width), *range(0, size, width), *range(width - 1, size, width), *bottom}


def blank_map(domain: Domain, rows: int, columns: int) -> Map:
    return Map(domain, rows, columns, Span(domain.source, 1))


def unchecked(map: Map) -> Problem:
    """A problem on which to evaluate expressions while the map is still incomplete."""
    domain = map.domain
    bare = Domain(domain.name, domain.source)
    bare.direction, bare.here, bare.this, bare.goal = domain.direction, domain.here, domain.this, domain.goal
    bare.givens = {name: domain.givens[name] for name in ("rows", "columns", "start")}
    bare.variables = {"here": domain.here}
    view = Map(bare, map.rows, map.columns, map.span)
    view.values, view.things = {"start": 0, **map.values}, map.things
    return Problem(view)
