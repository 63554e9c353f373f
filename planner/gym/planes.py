"""Says which planes a level is shown on. Their number and their meaning depend on the rules alone."""

from array import array
from collections.abc import Mapping
from functools import lru_cache
from math import prod
from typing import NamedTuple

from planner.gym._painter import Coding, Painter, Placing
from planner.gym.spots import NOTHING, Spot, joints, points, spot_of
from planner.language.diagnostics import InputError
from planner.language.domain import Domain, Thing, symbols_behind
from planner.language.tree import BOOL, LARGEST, SCALE, Given, Symbol, Type, Variable, expressions_in
from planner.maps.map import Table
from planner.model.problem import Problem
from planner.play.observations import visible_fields

_MOST_INDICES = 32  # A variable with more is laid out in order, and not on a plane for each.
_FIRST = array("q", [0])


class Plane(NamedTuple):
    name: str
    low: float
    high: float


class Layer(NamedTuple):
    placing: Placing
    coding: Coding
    plane: int
    values: Table
    anchors: Table
    parts: Table
    shift: float
    scale: float


class Picture:
    """The planes of one level. `live` has the tables that will change, and all others are the problem's.

    With `partial`, it leaves out what `play` keeps from an agent.
    """

    def __init__(
        self, problem: Problem, live: Mapping[Symbol, Table], shape: tuple[int, int], partial: bool
    ) -> None:
        domain = problem.domain
        self._problem, self._live, self._partial = problem, live, partial
        radius = domain.game.view if partial else None
        self._is_window = radius is not None
        self.shape = shape if radius is None else (2 * radius + 1,) * 2
        self.planes: list[Plane] = []
        self._layers: list[Layer] = []
        self._add_cells()
        for thing in domain.things.values():
            self._add_things(thing)
        for given in domain.givens.values():
            self._add_given(given)
        heading = domain.game.heading if self._is_window else None
        for variable in domain.variables.values():
            if variable is not heading and not variable.derived:
                self._add_variable(variable)
        here, facing = self._table(domain.here), self._table(heading) if heading else _FIRST
        self.painter = Painter(self._layers, problem.rows, problem.columns, self.shape, radius, here, facing)

    def _add_cells(self) -> None:
        problem = self._problem
        present = array("b", problem.map.present or b"\1" * (problem.rows * problem.columns))
        spot = Spot(Placing.BY_CELL, present)
        self._add_values("inside", BOOL, present, spot)
        fields = visible_fields(problem.domain) if self._is_window else problem.domain.fields.values()
        for field in fields:
            if not (self._partial and field.derived):
                self._add_values(field.name, field.type, self._table(field), spot)

    def _add_things(self, thing: Thing) -> None:
        name, position, piece = thing.type.name, thing.moving_cell or thing.position, thing.piece
        spot = spot_of(self._problem, self._table, thing)
        count = len(self._problem.extent(thing.type))
        numbers = array("q", range(count))
        if position:
            self._add(name, Coding.COUNT, NOTHING, spot, 0, 1 if piece else LARGEST)
        if piece and piece.joined:
            self._add(f"{name}.at", Coding.COUNT, NOTHING, points(spot.anchors), 0, 1)
            for side, parts in joints(self._problem, piece).items():
                self._add(f"{name}.joined_{side}", Coding.COUNT, NOTHING, spot._replace(parts=parts), 0, 1)
        if not self._is_window or name in _named_by_moves(self._problem.domain):
            self._add_values(f"{name}#", thing.type, numbers, spot, always=True)
        if piece and piece.letter in _used(self._problem.domain):
            self._add_values(f"{name}.letter", piece.letter.type, self._table(piece.letter), spot)
        for attribute in thing.attributes.values():
            if attribute is not position:
                label, values = f"{name}.{attribute.name}", self._table(attribute)
                if attribute.type.kind == "cell" and not self._is_window:
                    self._add(label, Coding.COUNT, NOTHING, points(values), 0, LARGEST)
                self._add_values(label, attribute.type, values, spot)

    def _add_given(self, given: Given) -> None:
        domain = self._problem.domain
        is_unused_start = given.name == "start" and (self._is_window or given not in _used(domain))
        if given.role in ("size", "let") or is_unused_start:
            return
        if not given.is_list:
            values = self._live.get(given) or array("q", [self._problem.given(given)])
            if given.role == "place":
                self._add(given.name, Coding.COUNT, NOTHING, points(values), 0, 1)
            else:
                self._add_single(given.name, given.type, values, is_changing=False)
        else:
            self._add_values(
                given.name, given.type, array("q", self._problem.items(given)), Spot(Placing.IN_ORDER)
            )

    def _add_variable(self, variable: Variable) -> None:
        name, index, values = variable.name, variable.index, self._table(variable)
        if index is None:
            if variable is not self._problem.domain.here or self._problem.domain.has_agent:
                self._add_single(name, variable.type, values, is_changing=variable.changes)
        elif index.kind == "thing":
            self._add_values(
                name,
                variable.type,
                values,
                spot_of(self._problem, self._table, self._problem.domain.things[index.name]),
            )
        elif (keys := index.fixed_values()) is not None and len(keys) <= _MOST_INDICES:
            for position, key in enumerate(keys):
                spot = Spot(Placing.EVERYWHERE, array("q", [position]))
                self._add_values(f"{name}[{self._problem.show(key, index)}]", variable.type, values, spot)
        else:
            self._add_values(name, variable.type, values, Spot(Placing.IN_ORDER), room=len(keys or ()))

    def _add_single(self, name: str, type: Type, value: Table, is_changing: bool) -> None:
        if type.kind == "cell":
            if not self._is_window:
                self._add(name, Coding.COUNT, NOTHING, points(value), 0, 1)
            return
        self._add_values(name, type, value, Spot(Placing.EVERYWHERE, _FIRST))
        if type.kind == "thing":
            thing = self._problem.domain.things[type.name]
            for attribute in thing.attributes.values():
                label, values = f"{name}.{attribute.name}", self._table(attribute)
                if attribute.type.kind == "cell" and not self._is_window:
                    self._add(label, Coding.CHOSEN, value, points(values), 0, 1)
                elif is_changing:  # The thing may be off the map, as one that is carried is.
                    self._add_values(label, attribute.type, values, Spot(Placing.EVERYWHERE, value))

    def _add_values(
        self, name: str, type: Type, values: Table, spot: Spot, *, room: int = 0, always: bool = False
    ) -> None:
        in_order = spot.placing == Placing.IN_ORDER
        speaks_of_afar = type.kind in ("cell", "thing") or (in_order and not room)
        if self._is_window and speaks_of_afar and not always:
            return
        if type.kind == "cell":
            self._add(f"{name}.row", Coding.ROW, values, spot, 0, self.shape[0], room=room)
            self._add(f"{name}.column", Coding.COLUMN, values, spot, 0, self.shape[1], room=room)
        elif type.values and not in_order:
            self._layers.append(
                Layer(spot.placing, Coding.ONE_HOT, len(self.planes), values, *spot[1:], 0, 1)
            )
            self.planes += [Plane(f"{name}={value}", 0, 1) for value in type.values]
        elif type.nullable:
            self._add(name, Coding.AMOUNT, values, spot, 0, len(type.values) or LARGEST, shift=1, room=room)
        else:
            known = type.fixed_values() or range(-LARGEST, LARGEST)
            scale = 1 / SCALE if type.kind == "number" else 1
            low, high = min(0, known.start), max(1, known.stop - 1)
            self._add(name, Coding.AMOUNT, values, spot, low, high, scale=scale, room=room)

    def _add(
        self,
        name: str,
        coding: Coding,
        values: Table,
        spot: Spot,
        low: float,
        high: float,
        *,
        shift: float = 0,
        scale: float = 1,
        room: int = 0,
    ) -> None:
        area = prod(self.shape)
        depth = max(1, -(-room // area))
        if spot.placing == Placing.IN_ORDER and len(values) > depth * area:
            title = f"`{name}` has {len(values):,} values on this level, more than a plane has cells"
            raise InputError(title, self._problem.map.span, hint="raise `rows` and `cols`")
        self._layers.append(Layer(spot.placing, coding, len(self.planes), values, *spot[1:], shift, scale))
        self.planes += [Plane(f"{name}+{more}" if more else name, low, high) for more in range(depth)]

    def _table(self, variable: Variable) -> Table:
        return self._live[variable] if variable in self._live else self._problem.table(variable)


@lru_cache(maxsize=32)
def _used(domain: Domain) -> frozenset[Symbol]:
    return symbols_behind(
        [domain.goal, *(e for action in domain.actions for e in expressions_in(action.body))]
    )


def _named_by_moves(domain: Domain) -> set[str]:
    return {parameter.type.name for action in domain.actions for parameter in action.parameters}
