from planner.control._meter import Meter
from planner.grounding._diagrams import Diagrams
from planner.grounding._goal_test import GoalTest
from planner.search.algorithms._search import Observer
from planner.search.heuristics._grid_distance import GridDistance
from planner.search.routes._alt import Landmarks

class GridAStar:
    landmarks: Landmarks | None
    is_reversed: bool
    expanded: int
    generated: int
    peak_frontier: int
    found: int
    exhausted: bool
    def __init__(self, diagrams: Diagrams, columns: int) -> None: ...
    def begin(
        self,
        start: int,
        goal: GoalTest,
        distance: GridDistance | None,
        meter: Meter,
        observer: Observer | None = None,
    ) -> None: ...
    def advance(self, expansions: int, work: int) -> None: ...
    def lower_bound(self) -> int: ...
    def plan(self, cell: int) -> list[int]: ...
