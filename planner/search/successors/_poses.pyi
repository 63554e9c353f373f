from collections.abc import Iterable, Sequence

from .buffers import Meter
from .diagrams import Diagrams

class Poses:
    def __init__(self, diagrams: Diagrams, short_lived: Sequence[int], meter: Meter) -> None: ...
    def contract(self, goal_cells: Iterable[int], most: int) -> int | None: ...
