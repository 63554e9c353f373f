from collections.abc import Iterable, Sequence

from planner.control._meter import Meter
from planner.grounding._diagrams import Diagrams
from planner.grounding._goal_test import GoalTest
from planner.machine._variables import Layout
from planner.search.heuristics._stored_distances import Projector
from planner.successors._diagram_successors import DiagramSuccessors

class DirtyBits(Projector):
    def __init__(self, layout: Layout, whole: Layout, start: bytes, groups: Sequence[list[int]]) -> None: ...

class DirtyBitSuccessors(DiagramSuccessors):
    def __init__(
        self, diagrams: Diagrams, goal: GoalTest, meter: Meter, other_buckets: Iterable[int], table: DirtyBits
    ) -> None: ...
