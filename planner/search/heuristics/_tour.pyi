from planner.search.containers._meter import Meter
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics._projection import Projection
from planner.search.translate._diagrams import Diagrams
from planner.search.translate._goal_test import GoalTest
from planner.search.translate._variables import Layout

class Tour(Heuristic):
    def __init__(
        self, diagrams: Diagrams, layout: Layout, facts: dict[int, frozenset[int]], meter: Meter
    ) -> None: ...
    def add(self, projection: Projection, test: GoalTest) -> list[int]: ...
    def add_spanning_tree(self) -> None: ...
    def remove_spanning_tree(self) -> None: ...
