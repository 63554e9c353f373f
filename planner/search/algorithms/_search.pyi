from planner.control._meter import Meter
from planner.search.heuristics._heuristic import Heuristic
from planner.successors._generator import SuccessorGenerator

class Observer: ...

class Search:
    successors: SuccessorGenerator
    heuristic: Heuristic | None
    meter: Meter
    expanded: int
    generated: int
    peak_frontier: int
    work: int
    is_distributed: bool
    found: int
    exhausted: bool
    @property
    def size(self) -> int: ...
    def expand_by(self, successors: SuccessorGenerator) -> None: ...
    def index_directly(self, most_bits: int, most_growth: int) -> None: ...
    def advance(self, expansions: int, work: int) -> None: ...
    def state(self, id: int) -> bytes: ...
    def plan(self, id: int) -> list[int]: ...
