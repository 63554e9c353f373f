"""The map that an agent with a view pieces together, and where on it the agent believes it is."""

from planner.language.diagnostics import InputError
from planner.language.domain import Glyph
from planner.language.tree import NONE, Type, Variable
from planner.maps.map import Item, Map, new_table
from planner.model.interpreter import Step
from planner.model.problem import Problem
from planner.model.state import State
from planner.play.alphabet import sight_of
from planner.play.observations import Briefing, Sight, Spot, View, turned, visible_fields
from planner.play.variants import NOWHERE

_PARKED = 0  # The cell of places not yet seen: a corner that the margin cuts off from the rest.
_MARGIN = 2
_GROWTH = 4


class Memory:
    """Spots count from the start, with the first heading as north. Cells not yet seen are absent from the map.

    The map holds each cell as it was first seen, and `state` what has changed since, so a counter's range
    follows from what has been seen.
    """

    def __init__(self, briefing: Briefing) -> None:
        self.domain, self._values = briefing
        self._fields = visible_fields(self.domain)
        starts = (glyph for glyph in self.domain.legend.values() if "start" in glyph.places)
        underfoot = sight_of(self.domain, next(starts, Glyph({}, (), {}, {}, NOWHERE)))
        self.sights: dict[Spot, Sight | None] = {}  # None is off the map.
        self.version = 0  # Goes up with every surprise and every new cell.
        self.cost = 0
        self.lost = False
        self._places: dict[str, Spot] = {"start": (0, 0)}
        self._things: list[tuple[Spot, str, dict[str, int]]] = []
        self._top = self._left = -_MARGIN
        self._rows = self._columns = 2 * _MARGIN + 1
        self._present = bytearray()
        self._layers: list[list[int]] = []
        self._problem: Problem | None = None
        self._blank = underfoot.fields
        self._lay_out()
        self._store((0, 0), Sight(underfoot.fields))
        self.state = self.problem.initial

    @property
    def problem(self) -> Problem:
        if self._problem is None:
            try:
                self._problem = Problem(self._map())
            except InputError as error:
                title = f"the rules of {self.domain.name} cannot be played on part of a map: {error.message}"
                hint = "with a `view`, the map may give only what a cell shows; see docs/play.md"
                raise InputError(title, hint=hint) from None
        return self._problem

    @property
    def here(self) -> Spot:
        return self.spot(self.state.here)

    def cell(self, spot: Spot) -> int:
        return (spot[0] - self._top) * self._columns + spot[1] - self._left

    def spot(self, cell: int) -> Spot:
        return cell // self._columns + self._top, cell % self._columns + self._left

    def at_goal(self) -> bool:
        return self.problem.interpreter.is_goal(self.state)

    def move(self, label: str) -> None:
        """Dead reckoning: the move is run on the remembered map."""
        known = label in self.domain.game_moves
        outcome = self.problem.interpreter.apply(self.state, label) if known else None
        if isinstance(outcome, Step):
            self.state = outcome.state
        elif outcome:
            self.lost = outcome.lost
        self.cost += outcome.cost if isinstance(outcome, Step) else self.domain.cost_unit

    def see(self, view: View) -> list[Spot]:
        """Takes in a view, and returns the spots that are new."""
        here = view.travelled or self.here
        heading = self.domain.game.heading
        quarters = self.state.scalars[self.domain.scalars.index(heading)] if heading else 0
        seen: dict[Spot, Sight | None] = {}
        for offset, sight in view.sights.items():
            down, across = turned(offset, quarters)
            seen[here[0] + down, here[1] + across] = sight
        if not self.sights.get(here):  # Carried beyond what it knew, the agent cannot see what it stands on.
            seen[here] = Sight(self._blank)
        fresh = [spot for spot in seen if spot not in self.sights]
        self._make_room([spot for spot, sight in seen.items() if sight and not self.sights.get(spot)])
        if here != self.here:
            self.state = State((self.cell(here), *self.state.scalars[1:]), self.state.changes)
            self.version += 1
        for spot, sight in seen.items():
            if sight and self.sights.get(spot):
                self._correct(spot, sight)
            elif sight or spot not in self.sights:
                self._store(spot, sight)
        return fresh

    def _store(self, spot: Spot, sight: Sight | None) -> None:
        self.sights[spot] = sight
        self.version += 1
        if sight:
            self._write(spot, sight)
            self._places |= dict.fromkeys(sight.places, spot)
            self._things += [(spot, kind, dict(attributes)) for kind, attributes in sight.things]

    def _correct(self, spot: Spot, sight: Sight) -> None:
        """Brings a known cell into line with what it looks like now."""
        cell, known = self.cell(spot), self.sights[spot]
        assert known
        fields, changes = list(known.fields), self.state.changes
        for number, (field, value) in enumerate(zip(self._fields, sight.fields, strict=True)):
            if value == changes.get((field, cell), fields[number]):
                continue
            self.version += 1
            if field.changes and field not in self.domain.game.hidden:
                changes = {key: old for key, old in changes.items() if key != (field, cell)}
                changes |= {(field, cell): value} if value != fields[number] else {}
                self.state = State(self.state.scalars, changes)
            else:
                fields[number] = value
        if (now := Sight(tuple(fields), sight.places, known.things)) != known:
            self.version += 1
            self._places = {n: at for n, at in self._places.items() if at != spot or n == "start"}
            self._places |= dict.fromkeys(sight.places, spot)
            self.sights[spot] = now
            self._write(spot, now)

    def _write(self, spot: Spot, sight: Sight) -> None:
        cell, self._problem = self.cell(spot), None
        self._present[cell] = 1
        for layer, value in zip(self._layers, sight.fields, strict=True):
            layer[cell] = value

    def _make_room(self, spots: list[Spot]) -> None:
        if not spots:
            return
        rows, columns = zip(*spots, strict=True)
        lacking = (
            self._top + _MARGIN - min(rows),
            max(rows) + _MARGIN + 1 - self._top - self._rows,
            self._left + _MARGIN - min(columns),
            max(columns) + _MARGIN + 1 - self._left - self._columns,
        )
        up, down, left, right = (amount + _GROWTH if amount > 0 else 0 for amount in lacking)
        if not (up or down or left or right):
            return
        width = self._columns
        self._top, self._rows = self._top - up, self._rows + up + down
        self._left, self._columns = self._left - left, width + left + right
        self._lay_out()

        def shifted(value: int, type: Type | None) -> int:
            if type is None or type.kind != "cell" or value in (NONE, _PARKED):
                return value
            return (value // width + up) * self._columns + value % width + left

        scalars = zip(self.state.scalars, self.domain.scalars, strict=True)
        changes: dict[tuple[Variable, int], int] = {
            (variable, shifted(index, variable.index)): shifted(value, variable.type)
            for (variable, index), value in self.state.changes.items()
        }
        self.state = State(tuple(shifted(value, variable.type) for value, variable in scalars), changes)

    def _lay_out(self) -> None:
        size = self._rows * self._columns
        self._present, self._layers = bytearray(size), [[value] * size for value in self._blank]
        for spot, sight in self.sights.items():
            if sight:
                self._write(spot, sight)

    def _map(self) -> Map:
        map = Map(self.domain, self._rows, self._columns, NOWHERE)
        map.layers = {f.name: new_table(layer) for f, layer in zip(self._fields, self._layers, strict=True)}
        map.values = {**self._values, **{name: self.cell(spot) for name, spot in self._places.items()}}
        unseen = [p for p in self.domain.places.values() if p.name not in self._places]
        map.values |= {place.name: _PARKED for place in unseen}
        map.present = bytes([bool(unseen)]) + self._present[1:]
        if self.domain.game.heading:
            map.values[self.domain.game.heading.name] = 0
        for spot, kind, attributes in self._things:
            position = self.domain.things[kind].position
            assert position
            map.things.setdefault(kind, []).append(
                Item({**attributes, position.name: self.cell(spot)}, NOWHERE)
            )
        return map
