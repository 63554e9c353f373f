from collections.abc import Iterable, Sequence

from .variables import Layout

class Heuristic:
    def at(self, state: bytes) -> int | None: ...

class Max(Heuristic):
    def __init__(self, bounds: Iterable[Heuristic]) -> None: ...

class Sum(Heuristic):
    def __init__(self, bounds: Iterable[Heuristic]) -> None: ...

class GridDistance(Heuristic):
    def __init__(self, layout: Layout, columns: int, box: Sequence[int], rates: Sequence[int]) -> None: ...
