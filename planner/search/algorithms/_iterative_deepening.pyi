from .bounds import Heuristic
from .searches import Search
from .spaces import SuccessorGenerator

class IterativeDeepening(Search):
    def __init__(self, space: SuccessorGenerator, bound: Heuristic | None, start: bytes) -> None: ...
