from collections.abc import Sequence

from planner.machine._variables import Layout
from planner.search.heuristics._assignment import Assignment
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics.tokens._deadlocks import Deadlocks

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
