from collections.abc import Sequence

from planner.control._meter import Meter
from planner.machine._variables import Layout

class Symmetries: ...

class SortedObjects(Symmetries):
    def __init__(self, layout: Layout, classes: Sequence[Sequence[Sequence[int]]], meter: Meter) -> None: ...
