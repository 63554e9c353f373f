from planner.control._meter import Meter
from planner.machine._variables import Layout
from planner.search.heuristics._heuristic import Heuristic

class ActionLandmarks(Heuristic):
    def __init__(
        self, layout: Layout, groups: list[dict[int, int]], overlaps: list[int], price: int, meter: Meter
    ) -> None: ...
