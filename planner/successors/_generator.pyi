from planner.control._meter import Meter
from planner.grounding._goal_test import GoalTest
from planner.machine._variables import Layout

class SuccessorGenerator:
    layout: Layout
    goal: GoalTest
    meter: Meter
    def fork(self, meter: Meter) -> SuccessorGenerator: ...
    def after(self, state: bytes, label: int) -> bytes: ...
    def successors(self, state: bytes) -> list[tuple[int, int, bytes]]: ...
