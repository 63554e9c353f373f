from collections.abc import Iterable

from planner.control._meter import Meter
from planner.invariants._mutexes import Pairs
from planner.machine._variables import Layout
from planner.search.heuristics._heuristic import Heuristic

class DeadEnds(Heuristic):
    def __init__(self, pairs: Pairs, layout: Layout, variables: Iterable[int], meter: Meter) -> None: ...
