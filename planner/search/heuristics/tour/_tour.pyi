from planner.control._meter import Meter
from planner.grounding._diagrams import Diagrams
from planner.grounding._goal_test import GoalTest
from planner.machine._variables import Layout
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics.patterns._projection import Projection
from planner.search.heuristics.tour._held_karp import Links

class TourTable:
    def __init__(self, diagrams: Diagrams, layout: Layout, facts: dict[int, frozenset[int]]) -> None: ...
    def add(self, projection: Projection, test: GoalTest, meter: Meter) -> list[int]: ...
    def links(self) -> Links: ...

class Tour(Heuristic):
    def __init__(self, table: TourTable, links: Links | None, meter: Meter) -> None: ...
