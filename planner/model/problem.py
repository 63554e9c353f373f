"""A domain and a map, joined."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import cached_property
from itertools import compress
from typing import Any

from planner.language.diagnostics import InputError
from planner.language.domain import Move
from planner.language.tree import LARGEST, NONE, SCALE, Expr, Given, Symbol, Type, Variable
from planner.maps.map import Map, Table, Value
from planner.model import description, labels, notebook, start_values, things
from planner.model.checks import Rechecks, run_check
from planner.model.evaluator import Evaluator
from planner.model.interpreter import Interpreter
from planner.model.state import State
from planner.model.view import StateView


class Family:
    """Problems with the same moves on the same ground, which differ at most in where they start and end.

    Back ends keep in `cache` what they may reuse. `size` is how many problems are expected, so that the
    effort spent up front, and with it the plans, do not depend on the order of solving.
    """

    def __init__(self) -> None:
        self.size = 1
        self.cache: dict[object, Any] = {}

    def __getstate__(self) -> dict[str, object]:
        return {"size": self.size, "cache": {}}


class Problem:
    """One puzzle: rules and a map. Making one checks the map, and raises `InputError` if it is unfit."""

    def __init__(self, map: Map, *, _like: tuple[Problem, frozenset[Symbol]] | None = None) -> None:
        self.map = map
        self.domain = domain = map.domain
        self.rows, self.columns = map.rows, map.columns
        self.family = Family()
        self._values: dict[Symbol, Any] = {}
        self._extents: dict[tuple[Expr, Expr], range] = {}
        self._rechecks: dict[frozenset[Symbol], Rechecks] = {}
        if _like:
            like, stale = _like
            self._values = {symbol: value for symbol, value in like._values.items() if symbol not in stale}
            if not any(symbol in domain.behind_moves for symbol in stale if symbol is not domain.here):
                self.family = like.family
        else:
            self._values.update(things.piece_values(self))
        for symbol in domain.values:
            if isinstance(symbol, Given):
                self._given(symbol)
            else:
                self.table(symbol)
        for check in like._rechecks[stale].in_doubt(self) if _like else domain.checks:
            run_check(self, check)
        self.initial = State(tuple(self.table(variable)[0] for variable in domain.scalars), {})
        if domain.moves_depend_on_map and Move not in self.family.cache:
            self.family.cache[Move] = labels.moves_on_map(self)

    def __repr__(self) -> str:
        return f"<{self.domain.name} problem, {self.rows} by {self.columns}, from {self.map.source.name}>"

    def __reduce__(self) -> tuple[type[Problem], tuple[Map]]:
        return Problem, (self.map,)

    def _repr_svg_(self) -> str:
        """Jupyter draws the map."""
        return notebook.svg(self)

    @property
    def title(self) -> str | None:
        return self.map.title

    @property
    def start(self) -> int:
        return self.given(self.domain.givens["start"])

    @cached_property
    def game_moves(self) -> dict[str, Move]:
        """Every move by label, those for games only included."""
        if not self.domain.moves_depend_on_map:
            return self.domain.game_moves
        return self.family.cache.get(Move) or labels.moves_on_map(self)

    @cached_property
    def moves(self) -> dict[str, Move]:
        """The moves that a plan may use, by label."""
        return {label: move for label, move in self.game_moves.items() if not move.action.games_only}

    def time_steps(self, plan: Iterable[str], start: State | None = None) -> list[list[str]]:
        return self.interpreter.time_steps(plan, start)

    def plan_text(self, plan: Iterable[str], start: State | None = None) -> str:
        """A plan as it is printed: on one line, or on one for each time step if the rules have those."""
        lines = self.time_steps(plan, start) if self.domain.tick else [list(plan)]
        return "\n".join(map(self.domain.plan_text, lines))

    def name_of(self, type: Type, number: int) -> str:
        """What labels call a thing: `A`, or `@1` and `@2` if they share a character, or else `orc1`."""
        return self._names[type.name][number]

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        return {kind: things.names(kind, items) for kind, items in self.map.things.items()}

    def cells_of(self, state: State, type: Type, number: int) -> list[int]:
        """The cells that a piece takes up, or the one that a thing stands on."""
        return things.cells_of(self, state, self.domain.things[type.name], number)

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self)

    @cached_property
    def interpreter(self) -> Interpreter:
        return Interpreter(self)

    def with_values(self, values: Mapping[str, Value]) -> Problem:
        """The problem with other places, parameters or start values. What they do not affect is shared."""
        map = copy(self.map)
        map.values = {**map.values, **values}
        map.spans = {name: span for name, span in map.spans.items() if name not in values}
        stale = start_values.affected_by(self.domain, frozenset(values))
        if stale not in self._rechecks:
            self._rechecks[stale] = Rechecks(self, stale)
        return Problem(map, _like=(self, stale))

    def given(self, given: Given) -> int:
        value: int = self._given(given)
        return value

    def items(self, given: Given) -> tuple[int, ...]:
        items: tuple[int, ...] = self._given(given)
        return items

    def _given(self, given: Given) -> Any:
        if given not in self._values:
            self._values[given] = start_values.given_value(self, given)
        return self._values[given]

    def table(self, variable: Variable) -> Table:
        """A variable's start values, from its lowest index on. One with no index has one entry."""
        if variable not in self._values:
            self._values[variable] = start_values.start_table(self, variable)
        table: Table = self._values[variable]
        return table

    def value(self, state: State, variable: Variable, index: int = 0) -> int:
        if variable.index is None:
            return state.scalars[self.domain.scalars.index(variable)]
        return state.changes.get(
            (variable, index), self.table(variable)[index - self.extent(variable.index).start]
        )

    def extent(self, type: Type) -> range:
        """The values of a type on this map, `none` aside. For cells, short rows' missing ones are included."""
        if type.bounds:
            if type.bounds not in self._extents:
                low, high = (start_values.computed(self, bound) for bound in type.bounds)
                self._extents[type.bounds] = range(low, high + 1)
            return self._extents[type.bounds]
        if type.kind == "cell":
            return range(self.rows * self.columns)
        if type.kind == "thing":
            return range(len(self.map.things.get(type.name, ())))
        return type.fixed_values() or range(-LARGEST, LARGEST + 1)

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

    def cost_value(self, cost: int) -> int | float:
        """A cost in the domain's `cost_unit`, as users see it."""
        whole, rest = divmod(cost, self.domain.cost_unit)
        return cost / self.domain.cost_unit if rest else whole

    def plain(self, value: int, type: Type) -> Any:
        """A value as Python data: a cell is (row, column), a thing its position, an enumeration its name."""
        if value == NONE and type.nullable:
            return None
        if type.values:
            return type.values[value]
        if type.kind == "cell":
            return divmod(value, self.columns)
        return bool(value) if type.kind == "bool" else value / SCALE if type.kind == "number" else int(value)

    def show(self, value: int, type: Type) -> str:
        """A value as messages spell it. Things count from 1."""
        plain = self.plain(value, type)
        if type.kind == "thing" and plain is not None:
            return f"{type.name} {value + 1}"
        return str(plain) if type.values and plain is not None else str(plain).lower()

    def describe(self, state: State) -> dict[str, Any]:
        """A state's variables by name, and the cell fields and attributes that differ from the map's."""
        self.require_own(state)
        return description.described(self, state)

    def view(self, state: State) -> StateView:
        """Every name of the rules, as a heuristic sees them: `view.here`, `view.wall[2, 3]`."""
        self.require_own(state)
        return StateView(self, state)

    def require_own(self, state: State) -> None:
        """Refuses a state that belongs to another problem."""
        scalars = self.domain.scalars
        if not (
            isinstance(state, State)
            and len(state.scalars) == len(scalars)
            and all(self.fits(value, v.type) for v, value in zip(scalars, state.scalars, strict=True))
            and all(
                v in self._values
                and v.changes
                and v.index
                and self.fits(index, v.index)
                and self.fits(value, v.type)
                for (v, index), value in state.changes.items()
            )
        ):
            raise InputError("this is not a state of this problem", hint="start from `problem.initial`")


def require_problem(problem: object) -> None:
    if not isinstance(problem, Problem):
        raise TypeError(f"expected a problem from `planner.load`, not a {type(problem).__name__}")
