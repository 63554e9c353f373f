from planner.search.containers._meter import Meter
from planner.search.heuristics._heuristic import Heuristic
from planner.search.translate._variables import Layout

class GoalCount(Heuristic):
    def __init__(self, layout: Layout, prices: dict[int, list[int]], meter: Meter) -> None: ...
