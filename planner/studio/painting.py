"""Paints and drags on a grid, by working out which characters of the legend say the result."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import TypeAlias

from planner.language.diagnostics import InputError
from planner.language.tree import NONE
from planner.maps.legend import fixed_default
from planner.model.problem import Problem
from planner.studio.gridtext import GridText

# What a character says: each fact is a field, place, thing or value, its name, and its setting.
Facts: TypeAlias = frozenset[tuple[str, str, object]]

_OUTSIDE: Facts = frozenset({("outside", "", None)})
_ROWS_SAMPLED = 100


class Brushes:
    """The legend, read both ways."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.facts = {character: self._facts(character) for character in problem.domain.legend}
        self.facts |= dict.fromkeys(problem.domain.outside, _OUTSIDE)

    @cached_property
    def characters(self) -> dict[Facts, str]:
        """Of characters that mean the same, the one that this map uses most, and else a visible one."""
        grid = self.problem.map.grid
        used = Counter("".join(grid.rows[:_ROWS_SAMPLED]) if grid else "")
        best = dict.fromkeys(self.facts.values(), "")
        for character in sorted(self.facts, key=lambda character: (-used[character], character == " ")):
            best[self.facts[character]] = best[self.facts[character]] or character
        return best

    @property
    def blank(self) -> str:
        bare = [facts for facts in self.characters if not _standing(facts) and facts != _OUTSIDE]
        return self.characters[min(bare or self.characters, key=len)]

    def painted(self, grid: GridText, cells: Iterable[int], character: str) -> str:
        """A map has each place once, so painting one moves it."""
        facts, changes = self.facts[character], dict[int, str]()
        cells = list(cells)
        if places := {fact for fact in facts if fact[0] == "place"}:
            cells = cells[-1:]
            for other, said in self.facts.items():
                if said & places:
                    left = self._without(said, _standing(said))
                    changes |= dict.fromkeys(grid.cells_with(other), left)
            under = self.facts.get(grid[cells[0]], frozenset())
            character = self.characters.get(facts | (under - _standing(under)), character)
        return grid.with_cells(changes | dict.fromkeys(cells, character), self._padding)

    def dragged(self, grid: GridText, source: int, target: int) -> str:
        """Moves what is uppermost on a cell, or the whole of a piece."""
        problem, said = self.problem, self.facts.get(grid[source], frozenset())
        changing = frozenset(f for f in said if f[0] == "field" and problem.domain.fields[f[1]].changes)
        load = _standing(said) or changing or said
        (row, column), (to_row, to_column) = (divmod(cell, problem.columns) for cell in (source, target))
        cells = self.cells_taken(grid, source)
        changes = {cell: self._without(self.facts[grid[cell]], load) for cell in cells}
        for down, across in (divmod(cell, problem.columns) for cell in cells):
            down, across = down + to_row - row, across + to_column - column
            if not (0 <= down < problem.rows and 0 <= across < problem.columns):
                raise InputError("it does not fit there")
            cell = down * problem.columns + across
            under = self.facts.get(changes.get(cell, grid[cell]), frozenset())
            both = self.characters.get(under | load) if under.isdisjoint(load) else None
            if both is None and (_standing(under) or under & load):
                raise InputError("the legend has no character for both on one cell")
            changes[cell] = both or self.characters.get(load, grid[source])
        return grid.with_cells(changes, self._padding)

    def cells_taken(self, grid: GridText, cell: int) -> list[int]:
        problem = self.problem
        for thing in problem.domain.things.values():
            for number in problem.extent(thing.type) if thing.piece else ():
                cells = problem.cells_of(problem.initial, thing.type, number)
                if cell in cells and all(grid[other] == grid[cell] for other in cells if other != NONE):
                    return cells
        return [cell]

    def stands_on(self, grid: GridText, cell: int) -> bool:
        """Whether the grid marks a place or a thing there."""
        return bool(_standing(self.facts.get(grid[cell], frozenset())))

    @property
    def _padding(self) -> str:
        return self.characters.get(_OUTSIDE, self.blank)

    def _without(self, facts: Facts, taken: Facts) -> str:
        return self.characters.get(facts - taken, self.blank)

    def _facts(self, character: str) -> Facts:
        domain = self.problem.domain
        glyph, facts = domain.legend[character], set[tuple[str, str, object]]()
        facts |= {("field", n, v) for n, v in glyph.fields.items() if v != fixed_default(domain.fields[n])}
        facts |= {("place", name, None) for name in glyph.places}
        facts |= {("value", name, value) for name, value in glyph.values.items()}
        for name, attributes in glyph.things.items():
            # The letter tells pieces and movers apart, even where their attributes do not.
            position = domain.things[name].position
            letter = character if position and position.changes else ""
            facts.add(("thing", name, (letter, *sorted(attributes.items()))))
        return frozenset(facts)


def _standing(facts: Facts) -> Facts:
    """The places and things among some facts, with the values that go with them."""
    marked = any(kind in ("place", "thing") for kind, _, _ in facts)
    return frozenset(fact for fact in facts if marked and fact[0] != "field")
