"""Says which planes a level is shown on. Their number and their meaning depend on the rules alone."""

from array import array
from collections.abc import Mapping
from functools import lru_cache
from math import ceil, prod
from typing import NamedTuple

from planner.gym._painter import Coding, Painter, Placing
from planner.gym.placement import NOTHING, Placement, joints, placement_of, points
from planner.language.diagnostics import InputError
from planner.language.domain import Domain, Thing, symbols_behind
from planner.language.tree import BOOL, LARGEST, SCALE, Given, Symbol, Type, Variable, expressions_in
from planner.maps.map import Table
from planner.model.problem import Problem
from planner.play.observations import visible_fields

_MOST_INDICES = 32  # A variable with more is laid out in order, and not on a plane for each.
_FIRST = array("q", [0])
Layer = tuple[Placing, Coding, int, Table, Table, Table, float, float]  # `_painter.pyx` names the parts.


class Plane(NamedTuple):
    name: str
    low: float
    high: float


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
        where = Placement(Placing.BY_CELL, present)
        self._add_values("inside", BOOL, present, where)
        fields = visible_fields(problem.domain) if self._is_window else problem.domain.fields.values()
        for field in fields:
            if not (self._partial and field.derived):
                self._add_values(field.name, field.type, self._table(field), where)

    def _add_things(self, thing: Thing) -> None:
        name, position, piece = thing.type.name, thing.moving_cell or thing.position, thing.piece
        where = placement_of(self._problem, self._table, thing)
        count = len(self._problem.extent(thing.type))
        numbers = array("q", range(count))
        if position:
            self._add_count(name, where, 1 if self._problem.domain.exclusive_piece(name) else LARGEST)
        if piece and piece.joined:
            self._add_count(f"{name}.at", points(where.anchors), 1)
            for side, parts in joints(self._problem, piece).items():
                self._add_count(f"{name}.joined_{side}", where._replace(parts=parts), 1)
        if not self._is_window or name in _named_by_moves(self._problem.domain):
            self._add_values(f"{name}#", thing.type, numbers, where, always=True)
        if piece and piece.letter in _used(self._problem.domain):
            self._add_values(f"{name}.letter", piece.letter.type, self._table(piece.letter), where)
        for attribute in thing.attributes.values():
            if attribute is not position:
                label, values = f"{name}.{attribute.name}", self._table(attribute)
                if attribute.type.kind == "cell" and not self._is_window:
                    self._add_count(label, points(values), LARGEST)
                self._add_values(label, attribute.type, values, where)

    def _add_given(self, given: Given) -> None:
        domain = self._problem.domain
        is_unused_start = given.name == "start" and (self._is_window or given not in _used(domain))
        if given.role in ("size", "let") or is_unused_start:
            return
        if not given.is_list:
            values = self._live.get(given) or array("q", [self._problem.given(given)])
            if given.role == "place":
                self._add_count(given.name, points(values), 1)
            else:
                self._add_single(given.name, given.type, values, is_changing=False)
        else:
            values = array("q", self._problem.items(given))
            self._add_values(given.name, given.type, values, Placement(Placing.IN_ORDER))

    def _add_variable(self, variable: Variable) -> None:
        name, index, values = variable.name, variable.index, self._table(variable)
        if index is None:
            if variable is not self._problem.domain.here or self._problem.domain.has_agent:
                self._add_single(name, variable.type, values, is_changing=variable.changes)
        elif index.kind == "thing":
            where = placement_of(self._problem, self._table, self._problem.domain.things[index.name])
            self._add_values(name, variable.type, values, where)
        elif (keys := index.fixed_values()) is not None and len(keys) <= _MOST_INDICES:
            for position, key in enumerate(keys):
                where = Placement(Placing.EVERYWHERE, array("q", [position]))
                self._add_values(f"{name}[{self._problem.show(key, index)}]", variable.type, values, where)
        else:
            self._add_values(name, variable.type, values, Placement(Placing.IN_ORDER, room=len(keys or ())))

    def _add_single(self, name: str, type: Type, value: Table, is_changing: bool) -> None:
        if type.kind == "cell":
            if not self._is_window:
                self._add_count(name, points(value), 1)
            return
        self._add_values(name, type, value, Placement(Placing.EVERYWHERE, _FIRST))
        if type.kind == "thing":
            thing = self._problem.domain.things[type.name]
            for attribute in thing.attributes.values():
                label, values = f"{name}.{attribute.name}", self._table(attribute)
                if attribute.type.kind == "cell" and not self._is_window:
                    self._add(Plane(label, 0, 1), Coding.CHOSEN, value, points(values))
                elif is_changing:  # The thing may be off the map, as one that is carried is.
                    self._add_values(label, attribute.type, values, Placement(Placing.EVERYWHERE, value))

    def _add_values(
        self, name: str, type: Type, values: Table, where: Placement, always: bool = False
    ) -> None:
        in_order = where.placing == Placing.IN_ORDER
        reaches_out_of_sight = type.kind in ("cell", "thing") or (in_order and not where.room)
        if self._is_window and reaches_out_of_sight and not always:
            return
        if type.kind == "cell":
            self._add(Plane(f"{name}.row", 0, self.shape[0]), Coding.ROW, values, where)
            self._add(Plane(f"{name}.column", 0, self.shape[1]), Coding.COLUMN, values, where)
        elif type.values and not in_order:
            first, *others = (Plane(f"{name}={value}", 0, 1) for value in type.values)
            self._add(first, Coding.ONE_HOT, values, where)
            self.planes += others
        elif type.nullable:
            self._add(Plane(name, 0, len(type.values) or LARGEST), Coding.AMOUNT, values, where, shift=1)
        else:
            known = type.fixed_values() or range(-LARGEST, LARGEST)
            plane = Plane(name, min(0, known.start), max(1, known.stop - 1))
            self._add(plane, Coding.AMOUNT, values, where, scale=1 / SCALE if type.kind == "number" else 1)

    def _add_count(self, name: str, where: Placement, most: int) -> None:
        self._add(Plane(name, 0, most), Coding.COUNT, NOTHING, where)

    def _add(
        self,
        plane: Plane,
        coding: Coding,
        values: Table,
        where: Placement,
        shift: float = 0,
        scale: float = 1,
    ) -> None:
        area, name = prod(self.shape), plane.name
        depth = max(1, ceil(where.room / area))
        if where.placing == Placing.IN_ORDER and len(values) > depth * area:
            title = f"`{name}` has {len(values):,} values on this level, more than a plane has cells"
            raise InputError(title, self._problem.map.span, hint="raise `rows` and `cols`")
        placing, anchors, parts, _ = where
        self._layers.append((placing, coding, len(self.planes), values, anchors, parts, shift, scale))
        self.planes += [plane, *(plane._replace(name=f"{name}+{more}") for more in range(1, depth))]

    def _table(self, variable: Variable) -> Table:
        return self._live[variable] if variable in self._live else self._problem.table(variable)


@lru_cache(maxsize=32)
def _used(domain: Domain) -> frozenset[Symbol]:
    return symbols_behind([domain.goal, *expressions_in(domain.all_bodies)])


def _named_by_moves(domain: Domain) -> set[str]:
    return {parameter.type.name for action in domain.actions for parameter in action.parameters}
