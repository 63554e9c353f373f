from collections.abc import Iterable, Sequence

from planner.maps.map import Table
from planner.search.translate._diagrams import Diagrams
from planner.search.translate._explorer import Explorer
from planner.search.translate._machine import Machine

class Grounding(Explorer):
    def __init__(self, machine: Machine, earnings: Iterable[int], is_forgotten: Iterable[bool]) -> None: ...
    def reuse_menus(self, offsets: Iterable[tuple[int, int]], fields: Sequence[Table]) -> None: ...
    def run(self, groups: Iterable[tuple[int | None, Iterable[int]]]) -> Diagrams: ...
