"""Paints and drags on a grid, by working out which characters of the legend say the result."""

from collections import Counter
from collections.abc import Sequence

from planner.language.diagnostics import InputError
from planner.maps.map import Map
from planner.maps.writing import CellFact, Meaning, characters_by, meaning_of
from planner.studio.gridtext import GridText

_OUTSIDE: Meaning = frozenset({CellFact("outside", "")})
_ROWS_SAMPLED = 100


class Brushes:
    """A map's legend, read both ways. Of characters that mean the same, it writes the one that the map uses most."""

    def __init__(self, map: Map) -> None:
        self.map, domain = map, map.domain
        self.meanings = {c: meaning_of(domain, glyph, c) for c, glyph in domain.legend.items()}
        self.meanings |= dict.fromkeys(domain.outside, _OUTSIDE)
        used = Counter("".join(map.grid.rows[:_ROWS_SAMPLED]) if map.grid else "")
        if "ragged" not in domain.formats:  # A space at the end of a rectangle's row is easily lost.
            used.setdefault(" ", -1)
        self.characters = characters_by(self.meanings, sorted(self.meanings, key=lambda c: -used[c]))

    @property
    def blank(self) -> str:
        bare = [meaning for meaning in self.characters if not _standing(meaning) and meaning != _OUTSIDE]
        return self.characters[min(bare or self.characters, key=len)]

    @property
    def padding(self) -> str:
        """What lengthens a short row."""
        return self.characters.get(_OUTSIDE, self.blank)

    def ground(self, character: str) -> str:
        """What is left of a cell without all that stands on it or can change."""
        meaning = self._meaning(character)
        return self._without(meaning, _standing(meaning) | self._changing(meaning))

    def marks_place(self, character: str) -> bool:
        return any(fact.kind == "place" for fact in self._meaning(character))

    def stands_on(self, character: str) -> bool:
        """Whether a character marks a place or a thing."""
        return bool(_standing(self._meaning(character)))

    def paint(self, grid: GridText, cells: Sequence[int], character: str) -> None:
        """A map has each place once, so painting one moves it."""
        meaning, changes = self.meanings[character], dict[int, str]()
        if places := {fact for fact in meaning if fact.kind == "place"}:
            cells = cells[-1:]
            for other, said in self.meanings.items():
                if said & places:
                    changes |= dict.fromkeys(grid.cells_with(other), self._without(said, _standing(said)))
            under = self._meaning(grid[cells[0]])
            character = self.characters.get(meaning | (under - _standing(under)), character)
        grid.set_cells(changes | dict.fromkeys(cells, character), self.padding)

    def drag(self, grid: GridText, source: int, target: int) -> None:
        """Moves what is uppermost on a cell, or the whole of a piece. It never erases what it lands on."""
        said = self._meaning(grid[source])
        load = _standing(said) or self._changing(said) or said
        moves = moved_cells(self.map, source, target)
        changes = {cell: self._without(self._meaning(grid[cell]), load) for cell in moves}
        for cell in moves.values():
            character = changes.get(cell, grid[cell])
            under = self._meaning(character)
            if under.isdisjoint(load) and under | load in self.characters:
                changes[cell] = self.characters[under | load]
            elif not under or under == self.meanings[self.blank]:
                changes[cell] = self.characters.get(load, grid[source])
            else:
                hint = "clear that cell first"
                raise InputError("the legend has no character for both on one cell", hint=hint)
        grid.set_cells(changes, self.padding)

    def _meaning(self, character: str) -> Meaning:
        return self.meanings.get(character, frozenset())

    def _changing(self, meaning: Meaning) -> Meaning:
        fields = self.map.domain.fields
        return frozenset(fact for fact in meaning if fact.kind == "field" and fields[fact.name].changes)

    def _without(self, meaning: Meaning, taken: Meaning) -> str:
        return self.characters.get(meaning - taken, self.blank)


def moved_cells(map: Map, source: int, target: int) -> dict[int, int]:
    """Where a drag takes a cell, and the other cells of the piece that is on it."""
    pieces = (item.cells for items in map.things.values() for item in items if source in item.cells)
    moves = {cell: cell + target - source for cell in next(pieces, (source,))}
    across = target % map.columns - source % map.columns
    for cell, end in moves.items():
        if not (0 <= end < map.rows * map.columns and 0 <= cell % map.columns + across < map.columns):
            raise InputError("it does not fit there")
    return moves


def _standing(meaning: Meaning) -> Meaning:
    """The places and things among a character's facts, with the values that go with them."""
    if any(fact.kind in ("place", "thing") for fact in meaning):
        return frozenset(fact for fact in meaning if fact.kind != "field")
    return frozenset()
