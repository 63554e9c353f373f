from planner.search.algorithms._search import Observer, Search
from planner.successors._generator import SuccessorGenerator

class DepthFirst(Search):
    def __init__(
        self, successors: SuccessorGenerator, start: bytes, observer: Observer | None = None
    ) -> None: ...
    def lower_bound(self) -> int: ...
