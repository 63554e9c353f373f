from planner.search.algorithms._search import Observer, Search
from planner.search.heuristics._heuristic import Heuristic
from planner.successors._generator import SuccessorGenerator

class IterativeDeepening(Search):
    def __init__(
        self,
        successors: SuccessorGenerator,
        heuristic: Heuristic | None,
        start: bytes,
        observer: Observer | None = None,
    ) -> None: ...
    def node(self, id: int) -> tuple[int, int, bool]: ...
    def lower_bound(self) -> int: ...
