from planner.control._meter import Meter
from planner.machine._variables import Layout
from planner.search.heuristics._heuristic import Heuristic

class Potential(Heuristic):
    def __init__(
        self,
        layout: Layout,
        weights: dict[int, list[int]],
        meter: Meter,
        allowed: int = 0,
        amount: int = 1,
        price: int = 1,
    ) -> None: ...
