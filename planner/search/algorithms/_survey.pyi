from collections.abc import Sequence
from typing import TypeAlias

from planner.search.algorithms._search import Search
from planner.search.successors._generator import SuccessorGenerator
from planner.search.translate._variables import Variables

_Arrival: TypeAlias = tuple[int, int, int, int]

class Survey(Search):
    crowded: bool
    targets: list[_Arrival]
    holdings: list[_Arrival]
    homecomings: list[_Arrival]
    def __init__(
        self,
        space: SuccessorGenerator,
        start: bytes,
        pose: Sequence[int],
        tolls: Sequence[tuple[int, int, int, bool]],
        *,
        givers: bytes,
        waste: int,
        dear: int,
        unit: int,
        width: int,
        fine: bool,
        home: int,
        variables: Variables,
    ) -> None: ...
    def explore(self, marks: bytearray, expansions: int, slack: int, seek_goal: bool) -> None: ...
    def arrival(self, number: int) -> _Arrival: ...
    def way(self, number: int) -> list[_Arrival]: ...
    def codes(self, number: int) -> list[int]: ...
