from planner.search.containers._meter import Meter
from planner.search.translate._goal_test import GoalTest
from planner.search.translate._variables import Layout

class SuccessorGenerator:
    layout: Layout
    goal: GoalTest
    meter: Meter
    def successors(self, state: bytes) -> list[tuple[int, int, bytes]]: ...
