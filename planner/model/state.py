"""A state: the values of everything that can change."""

from collections.abc import Mapping
from typing import TypeAlias

from planner.language.tree import Variable

Changes: TypeAlias = Mapping[tuple[Variable, int], int]


class State:
    """Immutable and hashable. `Problem.describe` gives its values by name.

    `scalars` follows `Domain.scalars`. `changes` holds only the indexed values that differ from the map's,
    so a state's size does not grow with the map.
    """

    __slots__ = ("changes", "scalars")

    def __init__(self, scalars: tuple[int, ...], changes: Changes) -> None:
        self.scalars = scalars
        self.changes = changes

    @property
    def here(self) -> int:
        return self.scalars[0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self.scalars == other.scalars and self.changes == other.changes

    def __hash__(self) -> int:
        return hash((self.scalars, frozenset(self.changes.items())))

    def __repr__(self) -> str:
        changes = {f"{variable.name}[{index}]": value for (variable, index), value in self.changes.items()}
        return f"State({self.scalars}, {changes})"
