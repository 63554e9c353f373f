"""All that an agent is ever told. Nothing in here leads back to the true map."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from planner.language.diagnostics import InputError, did_you_mean
from planner.language.domain import Domain
from planner.language.tree import Variable
from planner.maps.map import Value
from planner.model.problem import Problem
from planner.model.state import State

Position: TypeAlias = tuple[int, int]  # Rows down and columns across from some origin.
SeenThing: TypeAlias = tuple[str, tuple[tuple[str, int], ...]]  # Its kind and its attributes.


class Appearance(NamedTuple):
    """What one cell looks like."""

    fields: tuple[int, ...]  # In the order of `visible_fields`.
    places: tuple[str, ...] = ()
    things: tuple[SeenThing, ...] = ()


class LocalView(NamedTuple):
    """The observation where the rules have a `view`: the cells around the agent, with ahead as up."""

    appearances: Mapping[Position, Appearance | None]  # None is off the map.
    travelled: Position | None = None  # From the start, with the first heading as up. A socket does not say.


class FullView(NamedTuple):
    """The observation where the rules have no `view`: the map as it appears, and where everyone is."""

    problem: Problem  # The same object until something hidden comes to light.
    state: State
    opponent: int | None
    revealed: tuple[int, ...] = ()  # The cells whose hidden fields the last move brought to light.


Observation: TypeAlias = LocalView | FullView


class PriorKnowledge(NamedTuple):
    """What an agent with a view knows beforehand: the rules, their parameters and what it carries."""

    domain: Domain
    values: Mapping[str, Value]


class Agent(Protocol):
    replanned: list[int]  # The turns on which it made a plan other than its first.

    def act(self, observation: Observation) -> str | None:
        """This turn's move, or None to give up."""


class Forfeit(Exception):
    """The agent has failed, and loses this game. `evidence` is its traceback, if it has one."""

    def __init__(self, reason: str, evidence: str = "") -> None:
        super().__init__(reason)
        self.reason, self.evidence = reason, evidence


class UnusableAgent(InputError):
    """The agent cannot play any game."""


def move_hint(word: str, moves: Sequence[str]) -> str:
    """For an agent that has answered with a word that is no move."""
    examples = ", ".join(moves[:10]) + (", ..." if len(moves) > 10 else "")
    return did_you_mean(word, moves, f"the moves are {examples}")


def visible_fields(domain: Domain) -> list[Variable]:
    """Derived fields, and those that name a cell or a thing, would speak of what is out of sight."""
    return [f for f in domain.fields.values() if not f.derived and f.type.kind not in ("cell", "thing")]


def window(radius: int) -> list[Position]:
    """The cells of a view, row by row, without the centre."""
    reach = range(-radius, radius + 1)
    return [(down, across) for down in reach for across in reach if down or across]


def turned(position: Position, quarters: int) -> Position:
    """A position after some clockwise quarter turns about the origin."""
    down, across = position
    return ((down, across), (across, -down), (-down, -across), (-across, down))[quarters % 4]
