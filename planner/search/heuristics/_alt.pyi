from .buffers import Meter
from .diagrams import Diagrams

class ALT:
    def __init__(self, diagrams: Diagrams, count: int, meter: Meter) -> None: ...
