from collections.abc import Iterable

from planner.search.successors._diagram_successors import DiagramSuccessors
from planner.search.successors._generator import SuccessorGenerator
from planner.search.successors._poses import PoseGraph
from planner.search.translate._goal_test import GoalTest

class Walks(DiagramSuccessors):
    def __init__(
        self,
        graph: PoseGraph,
        goal: GoalTest,
        ready: GoalTest | None,
        final_codes: Iterable[int] | None = None,
    ) -> None: ...

class InterleavedWalks(SuccessorGenerator):
    def __init__(self, movers: Iterable[Walks], goal: GoalTest) -> None: ...
