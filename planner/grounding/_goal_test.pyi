from collections.abc import Callable, Iterable, Mapping, Sequence

from planner.grounding.goal import Goal
from planner.machine._machine import Machine
from planner.machine._variables import Layout

class WeightedSum:
    def __init__(self, layout: Layout, weights: Mapping[int, Sequence[int]]) -> None: ...

class GoalTest:
    layout: Layout
    goal: Goal
    def __init__(self, layout: Layout, goal: Goal, rest: Machine | None = None) -> None: ...
    def accepts(self, state: bytes) -> bool: ...

def tabulate(
    machine: Machine, loops: list[tuple[int, Callable[[], Iterable[int]]]]
) -> list[tuple[tuple[int, ...], int | None, dict[int, int | None]]]: ...
