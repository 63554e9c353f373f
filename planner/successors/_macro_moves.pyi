from collections.abc import Iterable

from planner.grounding._goal_test import GoalTest
from planner.successors._diagram_successors import DiagramSuccessors
from planner.successors._generator import SuccessorGenerator
from planner.successors._poses import Walker

class Walks(DiagramSuccessors):
    def __init__(
        self,
        walker: Walker,
        goal: GoalTest,
        ready: GoalTest | None,
        final_values: Iterable[int] | None = None,
        *,
        has_masks: bool,
    ) -> None: ...

class InterleavedWalks(SuccessorGenerator):
    def __init__(self, movers: Iterable[Walks], goal: GoalTest) -> None: ...
