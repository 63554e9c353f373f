from collections.abc import Iterable

from planner.control._meter import Meter
from planner.grounding._diagrams import Diagrams
from planner.grounding._goal_test import GoalTest
from planner.machine._variables import Layout

class PoseGraph:
    layout: Layout
    steps: int
    def __init__(
        self, diagrams: Diagrams, anchors: Iterable[int], layout: Layout, start: bytes, meter: Meter
    ) -> None: ...
    @property
    def size(self) -> int: ...
    def contract(self, goal: GoalTest | None, most: int) -> int | None: ...

class Walker:
    def __init__(self, graph: PoseGraph, meter: Meter) -> None: ...
