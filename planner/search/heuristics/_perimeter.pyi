from collections.abc import Iterable

from planner.control._meter import Meter
from planner.grounding._operator_table import OperatorTable
from planner.machine._variables import Layout
from planner.search.heuristics._heuristic import Heuristic

class BackwardSearch:
    def __init__(
        self,
        table: OperatorTable,
        layout: Layout,
        groups: dict[int, list[list[int]]],
        goals: Iterable[bytes],
        is_dead: Heuristic | None,
        meter: Meter,
    ) -> None: ...
    @property
    def size(self) -> int: ...
    @property
    def radius(self) -> int | None: ...
    def advance(self, work: int) -> None: ...

class Perimeter(Heuristic):
    def __init__(self, search: BackwardSearch, beyond: int) -> None: ...
