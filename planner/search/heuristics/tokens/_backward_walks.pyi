from collections.abc import Iterable

from planner.control._meter import Meter
from planner.machine._variables import Layout
from planner.search.heuristics._stored_distances import Projector
from planner.search.heuristics.tokens._deadlocks import Deadlocks
from planner.search.heuristics.tokens._sites import Sites
from planner.successors._generator import SuccessorGenerator

class Arrivals:
    def __init__(self, by_cell: list[list[tuple[int, int, bytes, bytes, bytes]]], words: int) -> None: ...

class TokenProjector(Projector):
    def __init__(self, layout: Layout, sites: Sites, cells: Iterable[int], carries: Arrivals) -> None: ...

class BackwardWalks(SuccessorGenerator):
    def __init__(
        self, layout: Layout, steps: Arrivals, carries: Arrivals, unreachable: Deadlocks, meter: Meter
    ) -> None: ...
    def last_cells(self, tokens: bytes) -> list[int]: ...
