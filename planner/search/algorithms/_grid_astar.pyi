from .bounds import GridDistance
from .buffers import Ints, Meter
from .diagrams import Diagrams
from .goal import Goal
from .landmarks import ALT

class GridAStar:
    landmarks: ALT | None
    trail: Ints | None
    expanded: int
    generated: int
    found: int
    exhausted: bool
    def __init__(self, diagrams: Diagrams, meter: Meter) -> None: ...
    def begin(self, start: int, goal: Goal, geometry: GridDistance) -> None: ...
    def advance(self, expansions: int, work: int) -> None: ...
    def lower_bound(self) -> int: ...
    def plan(self, number: int) -> list[int]: ...
