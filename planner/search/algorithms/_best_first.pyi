from .bounds import Heuristic
from .searches import Search
from .spaces import SuccessorGenerator

class BestFirst(Search):
    cutoff: int
    def __init__(
        self, space: SuccessorGenerator, bound: Heuristic | None, start: bytes, weight: float | None = 1
    ) -> None: ...
    def cost(self, number: int) -> int: ...
