from .bounds import Heuristic
from .spaces import SuccessorGenerator

class Projection(Heuristic):
    def __init__(self, space: SuccessorGenerator, start: bytes, with_leaves: bool = False) -> None: ...
    @property
    def size(self) -> int: ...
