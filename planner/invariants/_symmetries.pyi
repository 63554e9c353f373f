from collections.abc import Sequence

from planner.control._meter import Meter
from planner.machine._variables import Layout

class Symmetries:
    def fork(self, meter: Meter) -> Symmetries: ...

class SortedObjects(Symmetries):
    def __init__(self, layout: Layout, classes: Sequence[list[list[int]]], meter: Meter) -> None: ...

class ImageTable:
    def __init__(
        self, layout: Layout, permutations: Sequence[tuple[list[int], list[dict[int, int]]]], meter: Meter
    ) -> None: ...

class LeastImage(Symmetries):
    def __init__(self, table: ImageTable, objects: Symmetries, meter: Meter) -> None: ...
