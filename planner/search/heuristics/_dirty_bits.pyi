from collections.abc import Iterable, Sequence

from planner.search.containers._meter import Meter
from planner.search.successors._diagram_successors import DiagramSuccessors
from planner.search.translate._diagrams import Diagrams
from planner.search.translate._goal_test import GoalTest
from planner.search.translate._variables import Layout

class DirtyBitSuccessors(DiagramSuccessors):
    def __init__(
        self,
        diagrams: Diagrams,
        goal: GoalTest,
        meter: Meter,
        other_menus: Iterable[int],
        whole: Layout,
        start: bytes,
        groups: Sequence[Sequence[int]],
    ) -> None: ...
