from .buffers import Meter
from .diagrams import Diagrams

class Landmarks:
    def __init__(self, diagrams: Diagrams, count: int, meter: Meter) -> None: ...
