from collections.abc import Callable, Iterable

from planner.search.translate._machine import Machine
from planner.search.translate._variables import Layout
from planner.search.translate.goal import Goal

class GoalTest:
    layout: Layout
    goal: Goal
    def __init__(self, layout: Layout, goal: Goal, rest: Machine | None = None) -> None: ...
    def accepts(self, state: bytes) -> bool: ...

def tabulate(
    machine: Machine, loops: list[tuple[int, Callable[[], Iterable[int]]]]
) -> list[tuple[tuple[int, ...], int | None, dict[int, int | None]]]: ...
