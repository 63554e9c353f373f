from planner.machine._variables import Layout
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._search import Observer
from planner.search.heuristics._heuristic import Heuristic
from planner.successors._generator import SuccessorGenerator

class NoveltySearch(BestFirst):
    def __init__(
        self,
        successors: SuccessorGenerator,
        heuristic: Heuristic | None,
        start: bytes,
        features: Layout,
        width: int,
        observer: Observer | None = None,
    ) -> None: ...

class WidthSearch(BestFirst):
    def __init__(
        self,
        successors: SuccessorGenerator,
        heuristic: Heuristic,
        start: bytes,
        handicap: int,
        most_facts: int,
        observer: Observer | None = None,
    ) -> None: ...
