"""The observation that a user's `act` is given, in plain Python values."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from planner.language.domain import Domain
from planner.maps.map import Map
from planner.model.problem import Problem
from planner.model.state import State
from planner.play.legend import agent_character, characters_by_appearance
from planner.play.observations import Appearance, FullView, LocalView, Position, visible_fields
from planner.play.variants import HiddenValues, hidden_values, unchecked, with_hidden_values, with_opponent

_NO_CHARACTER = "\N{REPLACEMENT CHARACTER}"


@dataclass(frozen=True)
class LocalPercept:
    """Where the rules have a `view`."""

    turn: int
    moves: tuple[str, ...]
    view: tuple[str, ...]  # Rows of the legend's characters, with the agent in the middle.
    cells: Mapping[Position, dict[str, Any] | None]  # By rows down and columns across from the agent.


@dataclass(frozen=True)
class FullPercept:
    """Where the rules have no `view`."""

    turn: int
    moves: tuple[str, ...]
    problem: Problem  # With hidden fields as far as they are known, and the opponent where it now stands.
    state: State
    revealed: tuple[tuple[int, int], ...]  # The cells whose hidden fields the last move brought to light.

    @property
    def world(self) -> Any:
        """Every name of the rules, as a heuristic sees them."""
        return self.problem.view(self.state)


class Update(NamedTuple):
    """A `FullView` without its map, so that a turn's message does not grow with the map."""

    state: State
    opponent: int | None
    revealed: HiddenValues


def update_for(view: FullView) -> Update:
    return Update(view.state, view.opponent, hidden_values(view.problem, view.revealed))


class FullPercepts:
    """Keeps the agent's own copy of the apparent map up to date."""

    def __init__(self, map: Map) -> None:
        self._map = map

    @cached_property
    def _apparent(self) -> Problem:
        self._map.domain = unchecked(self._map.domain)  # A pickled domain gets its checks back.
        return Problem(self._map)

    @cached_property
    def _moves(self) -> tuple[str, ...]:
        return tuple(self._apparent.game_moves)

    def make(self, turn: int, update: Update) -> FullPercept:
        if update.revealed:
            self._apparent = with_hidden_values(self._apparent, update.revealed)
        self._apparent = problem = with_opponent(self._apparent, update.opponent)
        revealed = tuple(divmod(cell, problem.columns) for cell in update.revealed)
        return FullPercept(turn, self._moves, problem, update.state, revealed)


class LocalPercepts:
    def __init__(self, domain: Domain, moves: tuple[str, ...]) -> None:
        self._domain, self._moves = domain, moves
        self._fields = visible_fields(domain)
        self._characters = characters_by_appearance(domain)
        self._agent = agent_character(domain)

    def make(self, turn: int, view: LocalView) -> LocalPercept:
        radius = self._domain.game.view or 0
        reach = range(-radius, radius + 1)
        drawn = {at: self._characters.get(seen, _NO_CHARACTER) for at, seen in view.appearances.items()}
        drawn[0, 0] = self._agent
        rows = tuple("".join(drawn[down, across] for across in reach) for down in reach)
        cells = {at: self._described(seen) if seen else None for at, seen in view.appearances.items()}
        return LocalPercept(turn, self._moves, rows, cells)

    def _described(self, appearance: Appearance) -> dict[str, Any]:
        domain = self._domain
        fields = zip(self._fields, appearance.fields, strict=True)
        described: dict[str, Any] = {field.name: field.type.plain(value) for field, value in fields}
        described |= {name: name in appearance.places for name in domain.places if name != "start"}
        described |= {kind: [] for kind in domain.things}
        for kind, values in appearance.things:
            attributes = domain.things[kind].attributes
            described[kind].append({name: attributes[name].type.plain(value) for name, value in values})
        return described
