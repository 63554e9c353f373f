from planner.control._meter import Meter
from planner.machine._variables import Layout
from planner.search.heuristics._heuristic import Heuristic

class DistanceTable:
    pattern: tuple[int, ...]
    size: int
    def is_blank(self) -> bool: ...

class PatternDatabase(Heuristic):
    def __init__(self, table: DistanceTable, layout: Layout, unit: int, meter: Meter) -> None: ...
