from collections.abc import Iterable

from planner.machine._variables import Layout

class Sites:
    def __init__(self, layout: Layout, mover: int | None, sites: Iterable[tuple[int, int]]) -> None: ...
