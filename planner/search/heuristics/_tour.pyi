from .bounds import Heuristic
from .buffers import Meter
from .diagrams import Diagrams
from .projection import Projection
from .variables import Layout

class Tour(Heuristic):
    def __init__(
        self, diagrams: Diagrams, layout: Layout, facts: dict[int, list[int]], meter: Meter
    ) -> None: ...
    def add(self, projection: Projection) -> None: ...
    def try_tree(self, start: bytes, regardless: bool = False) -> bool: ...
