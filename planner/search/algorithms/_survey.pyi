from collections.abc import Sequence
from typing import TypeAlias

from .searches import Search
from .spaces import SuccessorGenerator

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
    ) -> None: ...
    def run(self, marks: bytearray, expansions: int, slack: int, seek_goal: bool) -> None: ...
    def arrival(self, number: int) -> _Arrival: ...
    def way(self, number: int) -> list[_Arrival]: ...
    def codes(self, number: int) -> list[int]: ...
