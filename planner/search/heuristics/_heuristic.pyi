from collections.abc import Iterable

from planner.grounding._goal_test import GoalTest

class Heuristic:
    def at(self, state: bytes) -> int | None: ...

class Unsolvable(Heuristic): ...

class GoalAware(Heuristic):
    def __init__(self, inner: Heuristic, goal: GoalTest, least_cost: int) -> None: ...

class Max(Heuristic):
    def __init__(self, parts: Iterable[Heuristic]) -> None: ...

class Sum(Heuristic):
    def __init__(self, parts: Iterable[Heuristic]) -> None: ...
