from planner.search.containers._meter import Meter
from planner.search.heuristics._heuristic import Heuristic
from planner.search.translate._variables import Layout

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
