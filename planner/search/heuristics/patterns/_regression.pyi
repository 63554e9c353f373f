from collections.abc import Sequence

from planner.containers._vectors import Ints
from planner.control._meter import Meter
from planner.grounding._operator_table import OperatorTable
from planner.grounding.goal import Facts
from planner.invariants._mutexes import Pairs
from planner.search.heuristics.patterns._pattern_database import DistanceTable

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
        meter: Meter,
    ) -> None: ...
    def advance(self, work: int, meter: Meter) -> bool: ...
    def saturate(self, costs: Ints, meter: Meter) -> None: ...
    def best_operators(self, indices: Sequence[int], costs: Ints) -> list[int]: ...
