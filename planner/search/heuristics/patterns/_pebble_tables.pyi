from collections.abc import Sequence

from planner.control._meter import Meter
from planner.machine._variables import Layout
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics.patterns.pebbles import PebblePuzzle, PebbleView

class PebbleTable:
    pattern: tuple[int, ...]
    size: int
    width: int
    is_complete: bool
    def __init__(self, puzzle: PebblePuzzle, pattern: tuple[int, ...], meter: Meter) -> None: ...
    def advance(self, work: int, meter: Meter) -> None: ...

class PebbleSums(Heuristic):
    def __init__(
        self,
        view: PebbleView,
        layout: Layout,
        tables: Sequence[PebbleTable],
        symmetries: Sequence[tuple[list[int], list[int]]],
        meter: Meter,
    ) -> None: ...
