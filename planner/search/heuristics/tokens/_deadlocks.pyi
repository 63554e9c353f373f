from collections.abc import Sequence

from planner.control._meter import Meter

class Deadlocks:
    group: int
    def __init__(
        self,
        group: int,
        sites: int,
        acceptable: Sequence[int],
        cells: Sequence[int],
        arrivals: Sequence[Sequence[tuple[int, int, int, tuple[int, ...]]]],
        meter: Meter,
    ) -> None: ...
