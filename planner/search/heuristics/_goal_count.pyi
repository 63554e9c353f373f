from .bounds import Heuristic
from .buffers import Meter
from .variables import Layout

class GoalCount(Heuristic):
    def __init__(self, layout: Layout, facts: dict[int, list[int]], price: int, meter: Meter) -> None: ...
