"""A map as expressions see it: its geometry, and the values of each type, constant and table."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import compress
from typing import Any

from planner.language.labels import can_spell
from planner.language.tree import LARGEST, NONE, Expr, Given, Type, Variable
from planner.maps.map import Item, Map, Table
from planner.model.state import State


class MapValues(ABC):
    """Declarations are expressions, and expressions read declarations, so `Instance` supplies their values."""

    def __init__(self, map: Map) -> None:
        self.map = map
        self.domain = map.domain
        self.rows, self.columns = map.rows, map.columns

    @abstractmethod
    def _given(self, given: Given) -> Any: ...

    @abstractmethod
    def _between(self, bounds: tuple[Expr, Expr]) -> range: ...

    @abstractmethod
    def table(self, variable: Variable) -> Table:
        """A variable's start values, from its lowest index on. One with no index has one entry."""

    @property
    def start(self) -> int:
        return self.given(self.domain.givens["start"])

    def given(self, given: Given) -> int:
        value: int = self._given(given)
        return value

    def items(self, given: Given) -> tuple[int, ...]:
        items: tuple[int, ...] = self._given(given)
        return items

    def extent(self, type: Type) -> range:
        """The values of a type on this map, `none` aside. For cells, short rows' missing ones are included."""
        if type.bounds:
            return self._between(type.bounds)
        if type.kind == "cell":
            return range(self.rows * self.columns)
        if type.kind == "thing":
            return range(len(self.map.things.get(type.name, ())))
        return type.fixed_values() or range(-LARGEST, LARGEST + 1)

    def value(self, state: State, variable: Variable, index: int = 0) -> int:
        if variable.index is None:
            return state.scalars[self.domain.scalars.index(variable)]
        on_map = self.table(variable)[index - self.extent(variable.index).start]
        return state.changes.get((variable, index), on_map)

    def keys(self, variable: Variable) -> range:
        """A variable's indices. One with no index has the index 0."""
        return self.extent(variable.index) if variable.index else range(1)

    def every(self, type: Type) -> Iterable[int]:
        """What a quantifier over a type goes through."""
        present = self.map.present if type.kind == "cell" else None
        return compress(self.extent(type), present) if present else self.extent(type)

    def fits(self, value: int, type: Type) -> bool:
        if value == NONE and type.nullable:
            return type.optional
        present = self.map.present if type.kind == "cell" else None
        return value in self.extent(type) and (present is None or bool(present[value]))

    def default(self, type: Type) -> int:
        """`none` if the type has it, else zero if it is in range, else the lowest value."""
        return NONE if type.optional else 0 if 0 in self.extent(type) else self.extent(type).start

    def cell_at(self, row: int, column: int) -> int:
        """The cell, or `NONE` off the map."""
        if not (0 <= row < self.rows and 0 <= column < self.columns):
            return NONE
        cell = row * self.columns + column
        return cell if self.map.present is None or self.map.present[cell] else NONE

    @cached_property
    def neighbour(self) -> Callable[[int, int], int]:
        """`neighbour(cell, direction)` is the next cell, or `NONE`. It is a closure because replays are hot."""
        columns, size, present = self.columns, self.rows * self.columns, self.map.present
        steps = [(down * columns + across, across) for down, across in self.domain.offsets]

        def neighbour(cell: int, direction: int) -> int:
            jump, across = steps[direction]
            if cell < 0 or direction < 0 or not 0 <= cell % columns + across < columns:
                return NONE
            cell += jump
            return cell if 0 <= cell < size and (present is None or present[cell]) else NONE

        return neighbour

    def name_of(self, type: Type, number: int) -> str:
        """What labels call a thing: `A`, or `@1` and `@2` if they share a character, or else `orc1`."""
        return self._names[type.name][number]

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        return {kind: _names(kind, items) for kind, items in self.map.things.items()}

    def cells_of(self, state: State, type: Type, number: int) -> list[int]:
        """The cells that a piece takes up, or the one that a thing stands on."""
        thing = self.domain.things[type.name]
        position, piece = thing.moving_cell or thing.position, thing.piece
        anchor = self.value(state, position, number) if position else NONE
        if not piece:
            return [] if anchor == NONE else [anchor]
        first, size = self.table(piece.shape)[number], self.table(piece.size)[number]
        downs, acrosses = self.items(piece.downs), self.items(piece.acrosses)
        return [anchor + downs[part] * self.columns + acrosses[part] for part in range(first, first + size)]

    def cost_value(self, cost: int) -> int | float:
        """A cost in the domain's `cost_unit`, as users see it."""
        whole, rest = divmod(cost, self.domain.cost_unit)
        return cost / self.domain.cost_unit if rest else whole

    def plain(self, value: int, type: Type) -> Any:
        """A value as Python data: a cell is (row, column), a thing its position, an enumeration its name."""
        return divmod(value, self.columns) if type.kind == "cell" and value != NONE else type.plain(value)

    def show(self, value: int, type: Type) -> str:
        """A value as messages spell it. Things count from 1."""
        if value == NONE or type.kind not in ("cell", "thing"):
            return type.spelt(value)
        return f"{type.name} {value + 1}" if type.kind == "thing" else str(self.plain(value, type))


def _names(kind: str, items: Sequence[Item]) -> list[str]:
    total, seen = Counter(item.character for item in items), Counter[str]()
    found = []
    for number, item in enumerate(items, 1):
        seen[item.character] += 1
        if not can_spell(item.character):
            found.append(f"{kind}{number}")
        else:
            found.append(f"{item.character}{seen[item.character] if total[item.character] > 1 else ''}")
    return found
