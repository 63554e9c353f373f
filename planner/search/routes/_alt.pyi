from planner.control._meter import Meter
from planner.grounding._diagrams import Diagrams

class Landmarks:
    count: int
    def __init__(self, diagrams: Diagrams, count: int, meter: Meter, most_bytes: int = ...) -> None: ...
    def is_better_reversed(self, start: int, goal: int) -> bool: ...
