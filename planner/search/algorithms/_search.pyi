from planner.search.heuristics._heuristic import Heuristic
from planner.search.successors._generator import SuccessorGenerator

class Observer: ...

class Search:
    successors: SuccessorGenerator
    heuristic: Heuristic | None
    expanded: int
    generated: int
    peak_frontier: int
    found: int
    exhausted: bool
    @property
    def size(self) -> int: ...
    def advance(self, expansions: int, work: int) -> None: ...
    def state(self, id: int) -> bytes: ...
    def plan(self, id: int) -> list[int]: ...
