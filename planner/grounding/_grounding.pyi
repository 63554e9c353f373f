from collections.abc import Collection, Iterable, Sequence

from planner.grounding._diagrams import Diagrams
from planner.grounding._symbolic_executor import SymbolicExecutor
from planner.machine._machine import Machine
from planner.maps.map import Table

class Grounding(SymbolicExecutor):
    def __init__(
        self, machine: Machine, budgets: Iterable[int], most_saved: int, is_forgotten: Iterable[bool]
    ) -> None: ...
    def share(self, views: Sequence[Collection[tuple[int, int]]], fields: Sequence[Table]) -> None: ...
    def run(self, groups: Iterable[tuple[int | None, Iterable[int]]]) -> Diagrams: ...
