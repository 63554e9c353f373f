from collections.abc import Sequence

from planner.search.heuristics._assignment import Assignment
from planner.search.heuristics._deadlocks import Deadlocks
from planner.search.heuristics._heuristic import Heuristic
from planner.search.translate._variables import Layout

class Matching(Heuristic):
    deadlocks: Deadlocks | None
    def __init__(
        self,
        layout: Layout,
        mover: int | None,
        sites: Sequence[tuple[int, int]],
        tokens: int,
        table: Assignment,
    ) -> None: ...
