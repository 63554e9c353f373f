from collections.abc import Iterable

from planner.search.translate._diagrams import Diagrams
from planner.search.translate._explorer import Explorer

class Grounding(Explorer):
    def run(self, groups: Iterable[tuple[int | None, Iterable[int]]]) -> Diagrams: ...
