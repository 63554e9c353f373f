from collections.abc import Iterable

from planner.machine._machine import Machine

class SymbolicExecutor:
    def __init__(self, machine: Machine, budgets: Iterable[int]) -> None: ...
    def work_by_entry(self) -> list[int]: ...
