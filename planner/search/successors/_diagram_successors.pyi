from collections.abc import Iterable

from planner.search.containers._meter import Meter
from planner.search.successors._generator import SuccessorGenerator
from planner.search.translate._diagrams import Diagrams
from planner.search.translate._goal_test import GoalTest

class DiagramSuccessors(SuccessorGenerator):
    def __init__(
        self, diagrams: Diagrams, goal: GoalTest, meter: Meter, other_menus: Iterable[int] = ()
    ) -> None: ...
