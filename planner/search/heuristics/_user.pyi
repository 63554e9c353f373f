from collections.abc import Callable
from typing import NoReturn

from planner.control._meter import Meter
from planner.machine._machine import Machine
from planner.machine._variables import Layout
from planner.search.heuristics._heuristic import Heuristic

class UserHeuristic(Heuristic):
    was_negative: bool

class ExpressionHeuristic(UserHeuristic):
    def __init__(
        self,
        layout: Layout,
        machine: Machine,
        factor: int,
        divisor: int,
        undefined: Callable[[bytes], NoReturn],
    ) -> None: ...

class FunctionHeuristic(UserHeuristic):
    def __init__(self, layout: Layout, function: Callable[[bytes], int], meter: Meter) -> None: ...
