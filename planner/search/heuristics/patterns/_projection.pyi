from planner.search.heuristics._heuristic import Heuristic
from planner.search.successors._generator import SuccessorGenerator

class Projection(Heuristic):
    def __init__(self, successors: SuccessorGenerator, start: bytes, keeps_edges: bool = False) -> None: ...
    @property
    def size(self) -> int: ...
