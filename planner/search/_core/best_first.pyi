from .bounds import Bound
from .searches import Search
from .spaces import Space

class BestFirst(Search):
    cutoff: int
    def __init__(self, space: Space, bound: Bound | None, start: bytes, weight: float | None = 1) -> None: ...
    def cost(self, number: int) -> int: ...
