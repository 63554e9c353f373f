from collections.abc import Iterable

from planner.control._meter import Meter
from planner.grounding._diagrams import Diagrams
from planner.grounding._goal_test import GoalTest
from planner.successors._generator import SuccessorGenerator

class DiagramSuccessors(SuccessorGenerator):
    def __init__(
        self, diagrams: Diagrams, goal: GoalTest, meter: Meter, other_buckets: Iterable[int] = ()
    ) -> None: ...
