from collections.abc import Iterable

from planner.search.containers._meter import Meter
from planner.search.heuristics._heuristic import Heuristic
from planner.search.translate._mutexes import Pairs
from planner.search.translate._variables import Layout

class DeadEnds(Heuristic):
    def __init__(self, pairs: Pairs, layout: Layout, variables: Iterable[int], meter: Meter) -> None: ...
