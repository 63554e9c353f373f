from collections.abc import Iterable

from planner.control._meter import Meter

class Graph:
    def __init__(self, nodes: int, arcs: Iterable[tuple[int, int, int]] = ()) -> None: ...
    def distances(self, sources: Iterable[int], meter: Meter) -> dict[int, int]: ...
