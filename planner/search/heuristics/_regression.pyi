from collections.abc import Sequence

from planner.search.containers._meter import Meter
from planner.search.containers._vectors import Ints
from planner.search.heuristics._pattern_database import DistanceTable
from planner.search.translate._mutexes import Pairs
from planner.search.translate._operator_table import OperatorTable
from planner.search.translate.goal import Facts

class Regression:
    table: DistanceTable
    work: int
    def __init__(
        self,
        operators: OperatorTable,
        pattern: Sequence[int],
        facts: Facts,
        costs: Ints,
        pairs: Pairs | None,
        large: int,
        meter: Meter,
    ) -> None: ...
    def advance(self, work: int, meter: Meter) -> bool: ...
    def saturate(self, costs: Ints, meter: Meter) -> None: ...
    def best_operators(self, codes: Sequence[int], costs: Ints) -> list[int]: ...
