from planner.control._meter import Meter
from planner.grounding._diagrams import Diagrams
from planner.grounding._goal_test import GoalTest
from planner.machine._variables import Layout
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics.patterns._projection import Projection

class Tour(Heuristic):
    def __init__(
        self, diagrams: Diagrams, layout: Layout, facts: dict[int, frozenset[int]], meter: Meter
    ) -> None: ...
    def add(self, projection: Projection, test: GoalTest) -> list[int]: ...
    def add_spanning_tree(self) -> None: ...
    def remove_spanning_tree(self) -> None: ...
