from planner.search.containers._meter import Meter
from planner.search.translate._diagrams import Diagrams

class ALT:
    def __init__(self, diagrams: Diagrams, count: int, meter: Meter) -> None: ...
