from collections.abc import Iterable

from planner.grounding._symbolic_executor import SymbolicExecutor
from planner.machine._machine import Machine

class Reachability(SymbolicExecutor):
    def __init__(
        self,
        machine: Machine,
        budgets: Iterable[int],
        most_saved: int,
        is_wide: Iterable[bool],
        is_unbounded: Iterable[bool],
    ) -> None: ...
    def run(
        self, groups: Iterable[tuple[tuple[int, int] | None, range]]
    ) -> list[tuple[int, int, list[int] | None]]: ...
