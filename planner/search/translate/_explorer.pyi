from collections.abc import Iterable

from planner.search.translate._machine import Machine

class Explorer:
    def __init__(self, machine: Machine, earnings: Iterable[int]) -> None: ...
    def work_by_entry(self) -> list[int]: ...
