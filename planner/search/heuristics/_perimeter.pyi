from collections.abc import Iterable

from planner.invariants._symmetries import Symmetries
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics._stored_distances import Projector
from planner.successors._generator import SuccessorGenerator

class BackwardSearch:
    def __init__(
        self,
        predecessors: SuccessorGenerator,
        projector: Projector,
        goals: Iterable[bytes],
        least_cost: int,
        symmetries: Symmetries | None = None,
        is_dead: Heuristic | None = None,
    ) -> None: ...
    @property
    def size(self) -> int: ...
    @property
    def radius(self) -> int | None: ...
    def heuristic(self) -> Heuristic: ...
    def advance(self, work: int) -> None: ...
