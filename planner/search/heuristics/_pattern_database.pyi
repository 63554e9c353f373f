from collections.abc import Sequence

from planner.search.containers._meter import Meter
from planner.search.heuristics._heuristic import Heuristic
from planner.search.translate._variables import Layout

class DistanceTable:
    pattern: tuple[int, ...]
    size: int
    def distance(self, codes: Sequence[int]) -> int | None: ...
    def mean(self) -> float: ...
    def is_blank(self) -> bool: ...

class PatternDatabase(Heuristic):
    def __init__(
        self, table: DistanceTable, layout: Layout, variables: Sequence[int], unit: int, meter: Meter
    ) -> None: ...
