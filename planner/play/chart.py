"""The cells that an agent has seen, laid out as a map that grows."""

from collections.abc import Collection, Iterable

from planner.language.diagnostics import InputError
from planner.maps.map import Item, Map, new_table
from planner.model.problem import Problem
from planner.play.observations import Briefing, Sight, Spot, visible_fields
from planner.play.variants import NOWHERE

PARKED = 0  # The cell of places not yet seen: a corner that the margin cuts off from the rest.
_MARGIN = 2
_GROWTH = 4


class Chart:
    """Spots count from the start, with the first heading as north. Cells not yet seen are absent."""

    def __init__(self, briefing: Briefing, blank: Sight) -> None:
        self._domain, self._values = briefing
        self.fields = visible_fields(self._domain)
        self.sights: dict[Spot, Sight | None] = {}  # None is off the map.
        self.top = self.left = -_MARGIN
        self.rows = self.columns = 2 * _MARGIN + 1
        self._blank = blank
        self._places: dict[str, Spot] = {"start": (0, 0)}
        self._things: list[tuple[Spot, str, dict[str, int]]] = []
        self._lay_out()

    def cell(self, spot: Spot) -> int:
        return (spot[0] - self.top) * self.columns + spot[1] - self.left

    def spot(self, cell: int) -> Spot:
        return cell // self.columns + self.top, cell % self.columns + self.left

    def enter(self, spot: Spot, sight: Sight | None) -> None:
        """Notes a new cell, or corrects one. There must be room for it."""
        if sight:
            if not self.sights.get(spot):
                self._things += [(spot, kind, dict(attributes)) for kind, attributes in sight.things]
            self._places = {name: at for name, at in self._places.items() if at != spot or name == "start"}
            self._places |= dict.fromkeys(sight.places, spot)
            self._write(spot, sight)
        self.sights[spot] = sight

    def make_room(self, spots: Collection[Spot]) -> bool:
        """Whether the map had to grow, which renumbers its cells."""
        rows, columns = zip((0, 0), *spots, strict=True)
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

    def problem(self, *, only: Iterable[Spot] | None = None, without: Iterable[Spot] = ()) -> Problem:
        """The rules on the cells seen, or on `only` some and those with a place or a thing.

        What lies on a cell that it must do `without` is as good as unseen.
        """
        present = self._present.copy() if only is None else bytearray(len(self._present))
        kept = (*(only or ()), *self._places.values(), *(spot for spot, _, _ in self._things))
        for spot in filter(self.sights.get, kept):
            present[self.cell(spot)] = 1
        for spot in without:
            present[self.cell(spot)] = 0
        try:
            return Problem(self._map(present))
        except InputError as error:
            title = f"the rules of {self._domain.name} cannot be played on part of a map: {error.message}"
            hint = "with a `view`, a map may give only what can be seen in a cell"
            raise InputError(title, hint=hint) from None

    def _map(self, present: bytearray) -> Map:
        def standing_on(spot: Spot | None) -> int:
            if spot and present[self.cell(spot)]:
                return self.cell(spot)
            present[PARKED] = 1
            return PARKED

        domain = self._domain
        map = Map(domain, self.rows, self.columns, NOWHERE)
        map.layers = {f.name: new_table(layer) for f, layer in zip(self.fields, self._layers, strict=True)}
        map.values = {**self._values, **{name: standing_on(self._places.get(name)) for name in domain.places}}
        if domain.game.heading:
            map.values[domain.game.heading.name] = 0
        for spot, kind, attributes in self._things:
            position = domain.things[kind].position
            assert position
            item = Item({**attributes, position.name: standing_on(spot)}, NOWHERE)
            map.things.setdefault(kind, []).append(item)
        map.present = bytes(present)
        return map

    def _lay_out(self) -> None:
        size = self.rows * self.columns
        self._present = bytearray(size)
        self._layers = [[value] * size for value in self._blank.fields]
        for spot, sight in self.sights.items():
            if sight:
                self._write(spot, sight)

    def _write(self, spot: Spot, sight: Sight) -> None:
        cell = self.cell(spot)
        self._present[cell] = 1
        for layer, value in zip(self._layers, sight.fields, strict=True):
            layer[cell] = value
