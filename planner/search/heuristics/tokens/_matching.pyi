from planner.control._meter import Meter
from planner.search.heuristics._assignment import CostMatrix
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics.tokens._deadlocks import Deadlocks
from planner.search.heuristics.tokens._sites import Sites

class Matching(Heuristic):
    def __init__(
        self, sites: Sites, tokens: int, matrix: CostMatrix, deadlocks: Deadlocks | None, meter: Meter
    ) -> None: ...
