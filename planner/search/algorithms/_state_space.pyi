from planner.search.algorithms._search import Search
from planner.search.heuristics._heuristic import Heuristic
from planner.successors._generator import SuccessorGenerator

class StateSpace(Search):
    overestimated_goal: int
    inconsistent: int
    label: int
    def __init__(
        self, successors: SuccessorGenerator, heuristic: Heuristic, start: bytes, tolerance: int
    ) -> None: ...
    def overestimated(self, perfect: Heuristic) -> tuple[int, int]: ...
