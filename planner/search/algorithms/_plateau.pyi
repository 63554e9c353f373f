from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._search import Observer
from planner.search.heuristics._heuristic import Heuristic
from planner.successors._generator import SuccessorGenerator

class PlateauSearch(BestFirst):
    def __init__(
        self,
        successors: SuccessorGenerator,
        heuristic: Heuristic,
        start: bytes,
        bound: int,
        observer: Observer | None = None,
    ) -> None: ...
