from planner.control._meter import Meter
from planner.grounding._goal_test import WeightedSum
from planner.search.heuristics._heuristic import Heuristic

class Potential(Heuristic):
    def __init__(
        self, weights: WeightedSum, meter: Meter, allowed: int = 0, amount: int = 1, price: int = 1
    ) -> None: ...
