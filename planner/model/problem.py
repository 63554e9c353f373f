"""A domain and a map, joined."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property
from time import thread_time
from typing import Any

from planner.language.diagnostics import InputError
from planner.language.domain import MapCheck, Move
from planner.language.tree import Given, Symbol, Variable
from planner.maps.map import Map, Table, Value
from planner.model.checks import Rechecks, run_check
from planner.model.description import described
from planner.model.family import PerFamily
from planner.model.instance import Instance, affected_by
from planner.model.interpreter import Interpreter
from planner.model.labels import moves_on_map
from planner.model.overflow import refuse_overflow
from planner.model.state import State
from planner.model.view import StateView

_MOVES = PerFamily[dict[str, Move]]()


class Problem(Instance):
    """One puzzle: rules and a map. Making one checks the map, and raises `InputError` if it is unfit."""

    game_moves: dict[str, Move]  # Every move by label, those for games only included.

    def __init__(self, map: Map, *, _like: tuple[Problem, frozenset[Symbol]] | None = None) -> None:
        """`_like` is a problem on a like map, and the values in which this one may differ from it."""
        self._rechecks: dict[frozenset[Symbol], Rechecks] = {}
        checks: Iterable[MapCheck] = map.domain.checks
        if _like:
            like, stale = _like
            super().__init__(map, {s: value for s, value in like._values.items() if s not in stale})
            if self.domain.behind_moves.isdisjoint(stale - {self.domain.here}):
                self.family = like.family
            checks = like._rechecks[stale].in_doubt(self)
        else:
            super().__init__(map)
        for check in checks:
            began = thread_time()
            run_check(self, check)
            self._note_time(check.span, began)
        if not _like or any(s.type.numeric or (isinstance(s, Given) and s.is_list) for s in _like[1]):
            refuse_overflow(self, [action.body for action in self.domain.actions], [self.domain.goal])
        if self.domain.moves_depend_on_map:
            self.game_moves = _MOVES.get(self.family) or _MOVES.put(self.family, moves_on_map(self))
        else:
            self.game_moves = self.domain.game_moves

    def __repr__(self) -> str:
        return f"<{self.domain.name} problem, {self.rows} by {self.columns}, from {self.map.source.name}>"

    def __reduce__(self) -> tuple[type[Problem], tuple[Map]]:
        return Problem, (self.map,)

    def _repr_svg_(self, *plan: object) -> str:
        """Jupyter draws the map. Pictures are a layer above, so they are found by name, as a plug-in is."""
        from pkgutil import resolve_name

        svg: str = resolve_name("planner.render.notebook:notebook_svg")(self, *plan)
        return svg

    @property
    def title(self) -> str | None:
        return self.map.title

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

    @cached_property
    def interpreter(self) -> Interpreter:
        return Interpreter(self, self.game_moves)

    def with_values(self, values: Mapping[str, Value]) -> Problem:
        """The problem with other places, parameters or start values. What they do not affect is shared."""
        map = copy(self.map)
        map.values = {**map.values, **values}
        map.spans = {name: span for name, span in map.spans.items() if name not in values}
        stale = affected_by(self.domain, frozenset(values))
        if stale not in self._rechecks:
            self._rechecks[stale] = Rechecks(self, stale)
        return Problem(map, _like=(self, stale))

    def table_in(self, state: State, variable: Variable) -> Table:
        """Like `table`, but with the values that a state has."""
        if variable.index is None:
            return array("q", [self.value(state, variable)])
        changes = {index: value for (owner, index), value in state.changes.items() if owner is variable}
        table = array("q", self.table(variable)) if changes else self.table(variable)
        for index, value in changes.items():
            table[index - self.keys(variable).start] = value
        return table

    def describe(self, state: State) -> dict[str, Any]:
        """A state's variables by name, and the cell fields and attributes that differ from the map's."""
        self.require_own(state)
        return described(self, state)

    def view(self, state: State) -> StateView:
        """Every name of the rules, as a heuristic sees them: `view.here`, `view.wall[2, 3]`."""
        self.require_own(state)
        return StateView(self, state)

    def require_own(self, state: State) -> None:
        """Refuses a state that belongs to another problem."""
        if not (isinstance(state, State) and self._owns(state)):
            raise InputError("this is not a state of this problem", hint="start from `problem.initial`")

    def _owns(self, state: State) -> bool:
        types = [variable.type for variable in self.domain.scalars]
        if len(state.scalars) != len(types) or not all(map(self.fits, state.scalars, types)):
            return False
        own = {
            variable: variable.index for variable in self.domain.tables if variable.changes and variable.index
        }
        entries = state.changes.items()
        return all(v in own and self.fits(key, own[v]) and self.fits(n, v.type) for (v, key), n in entries)


def require_problem(problem: object) -> None:
    if not isinstance(problem, Problem):
        raise TypeError(f"expected a problem from `planner.load`, not a {type(problem).__name__}")
