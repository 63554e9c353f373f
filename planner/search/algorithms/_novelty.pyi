from .best_first import BestFirst
from .bounds import Heuristic
from .spaces import SuccessorGenerator
from .variables import Layout

class NoveltySearch(BestFirst):
    def __init__(
        self,
        space: SuccessorGenerator,
        bound: Heuristic | None,
        start: bytes,
        weight: float | None,
        outline: Layout,
        quota: int,
    ) -> None: ...
