from collections.abc import Iterable, Sequence

from planner.control._meter import Meter
from planner.invariants._symmetries import Symmetries
from planner.machine._variables import Layout
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics.tokens._deadlocks import Deadlocks

class TokenSearch:
    radius: int
    size: int
    def __init__(
        self,
        layout: Layout,
        steps: Sequence[Sequence[tuple[int, int, bytes, bytes, bytes]]],
        carries: Sequence[Sequence[tuple[int, int, bytes, bytes, bytes]]],
        goals: Iterable[bytes],
        symmetries: Symmetries,
        unreachable: Deadlocks,
        meter: Meter,
    ) -> None: ...
    def advance(self, work: int) -> None: ...

class TokenPerimeter(Heuristic):
    def __init__(
        self,
        search: TokenSearch,
        layout: Layout,
        mover: int | None,
        cells: Sequence[int],
        sites: Sequence[tuple[int, int]],
    ) -> None: ...
