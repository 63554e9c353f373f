from .bounds import Geometry
from .buffers import Ints, Meter
from .diagrams import Diagrams
from .goal import Goal
from .landmarks import Landmarks

class Routes:
    landmarks: Landmarks | None
    trail: Ints | None
    expanded: int
    generated: int
    found: int
    exhausted: bool
    def __init__(self, diagrams: Diagrams, meter: Meter) -> None: ...
    def begin(self, start: int, goal: Goal, geometry: Geometry) -> None: ...
    def advance(self, expansions: int, work: int) -> None: ...
    def lower_bound(self) -> int: ...
    def plan(self, number: int) -> list[int]: ...
