from collections.abc import Iterable, Sequence

from planner.control._meter import Meter
from planner.grounding._diagrams import Diagrams
from planner.grounding._goal_test import GoalTest
from planner.machine._variables import Layout
from planner.search.successors._diagram_successors import DiagramSuccessors

class DirtyBitSuccessors(DiagramSuccessors):
    def __init__(
        self,
        diagrams: Diagrams,
        goal: GoalTest,
        meter: Meter,
        other_buckets: Iterable[int],
        whole: Layout,
        start: bytes,
        groups: Sequence[Sequence[int]],
    ) -> None: ...
