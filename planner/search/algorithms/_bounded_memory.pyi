from planner.invariants._symmetries import Symmetries
from planner.search.algorithms._search import Search
from planner.search.heuristics._heuristic import Heuristic
from planner.successors._generator import SuccessorGenerator

class BoundedMemory(Search):
    cutoff: int
    def __init__(
        self,
        successors: SuccessorGenerator,
        heuristic: Heuristic,
        start: bytes,
        proved: int,
        cutoff: int | None,
        table_bytes: int,
        symmetries: Symmetries | None = None,
    ) -> None: ...
    @property
    def has_plan(self) -> bool: ...
    def lower_bound(self) -> int: ...
