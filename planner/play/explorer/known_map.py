"""The cells that an agent has seen, laid out as a map that grows."""

from collections.abc import Collection, Iterable
from copy import copy

from planner.language.diagnostics import InputError
from planner.maps.map import Item, Map, new_table
from planner.model.problem import Problem
from planner.play.observations import Appearance, Position, PriorKnowledge, visible_fields
from planner.play.variants import NOWHERE

PARKED = 0  # The cell of places not yet seen: a corner that the margin cuts off from the rest.
_MARGIN = 2
_GROWTH = 4


class KnownMap:
    """Positions count from the start, with the first heading as north. Cells not yet seen are absent."""

    def __init__(self, prior: PriorKnowledge, blank: Appearance) -> None:
        self._domain, self._values = prior
        self.fields = visible_fields(self._domain)
        self.appearances: dict[Position, Appearance | None] = {}  # None is off the map.
        self.top = self.left = -_MARGIN
        self.rows = self.columns = 2 * _MARGIN + 1
        self._blank = blank
        self._places: dict[str, Position] = {"start": (0, 0)}
        self._things: list[tuple[Position, str, dict[str, int]]] = []
        self._lay_out()

    def copy(self) -> "KnownMap":
        other = copy(self)
        other.appearances, other._things = dict(self.appearances), list(self._things)
        other._lay_out()
        return other

    def cell(self, position: Position) -> int:
        return (position[0] - self.top) * self.columns + position[1] - self.left

    def position(self, cell: int) -> Position:
        return cell // self.columns + self.top, cell % self.columns + self.left

    def enter(self, position: Position, sight: Appearance | None) -> None:
        """Notes a new cell, or corrects one. There must be room for it."""
        if sight:
            if not self.appearances.get(position):
                self._things += [(position, kind, dict(attributes)) for kind, attributes in sight.things]
            self._places = {p: at for p, at in self._places.items() if at != position or p == "start"}
            self._places |= dict.fromkeys(sight.places, position)
            self._write(position, sight)
        self.appearances[position] = sight

    def make_room(self, positions: Collection[Position]) -> bool:
        """Whether the map had to grow, which renumbers its cells."""
        rows, columns = zip((0, 0), *positions, strict=True)
        lacking = (
            self.top + _MARGIN - min(rows),
            max(rows) + _MARGIN + 1 - self.top - self.rows,
            self.left + _MARGIN - min(columns),
            max(columns) + _MARGIN + 1 - self.left - self.columns,
        )
        if max(lacking) <= 0:
            return False
        up, down, left, right = (amount + _GROWTH if amount > 0 else 0 for amount in lacking)
        self.top, self.rows = self.top - up, self.rows + up + down
        self.left, self.columns = self.left - left, self.columns + left + right
        self._lay_out()
        return True

    def problem(self, *, only: Iterable[Position] | None = None, without: Iterable[Position] = ()) -> Problem:
        """The rules on the cells seen, or on `only` some and those with a place or a thing.

        What lies on a cell that it must do `without` is as good as unseen.
        """
        present = self._present.copy() if only is None else bytearray(len(self._present))
        kept = (*(only or ()), *self._places.values(), *(position for position, _, _ in self._things))
        for position in filter(self.appearances.get, kept):
            present[self.cell(position)] = 1
        for position in without:
            present[self.cell(position)] = 0
        try:
            return Problem(self._map(present))
        except InputError as error:
            title = f"the rules of {self._domain.name} cannot be played on part of a map: {error.message}"
            hint = "with a `view`, a map may give only what can be seen in a cell"
            raise InputError(title, hint=hint) from None

    def _map(self, present: bytearray) -> Map:
        def standing_on(position: Position | None) -> int:
            if position and present[self.cell(position)]:
                return self.cell(position)
            present[PARKED] = 1
            return PARKED

        domain = self._domain
        map = Map(domain, self.rows, self.columns, NOWHERE)
        map.layers = {f.name: new_table(layer) for f, layer in zip(self.fields, self._layers, strict=True)}
        map.values = {**self._values, **{name: standing_on(self._places.get(name)) for name in domain.places}}
        if domain.game.heading:
            map.values[domain.game.heading.name] = 0
        for position, kind, attributes in self._things:
            at = domain.things[kind].position
            assert at
            item = Item({**attributes, at.name: standing_on(position)}, NOWHERE)
            map.things.setdefault(kind, []).append(item)
        map.present = bytes(present)
        return map

    def _lay_out(self) -> None:
        size = self.rows * self.columns
        self._present = bytearray(size)
        self._layers = [[value] * size for value in self._blank.fields]
        for position, sight in self.appearances.items():
            if sight:
                self._write(position, sight)

    def _write(self, position: Position, sight: Appearance) -> None:
        cell = self.cell(position)
        self._present[cell] = 1
        for layer, value in zip(self._layers, sight.fields, strict=True):
            layer[cell] = value
