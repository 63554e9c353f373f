from collections.abc import Iterable

from planner.search.translate._explorer import Explorer
from planner.search.translate._machine import Machine

class Reachability(Explorer):
    def __init__(
        self, machine: Machine, earnings: Iterable[int], is_wide: Iterable[bool], is_unbounded: Iterable[bool]
    ) -> None: ...
    def run(
        self, groups: Iterable[tuple[tuple[int, int] | None, range]]
    ) -> list[tuple[int, int, list[int] | None]]: ...
