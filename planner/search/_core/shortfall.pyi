from .bounds import Bound
from .buffers import Meter
from .variables import Layout

class Shortfall(Bound):
    def __init__(self, layout: Layout, facts: dict[int, list[int]], price: int, meter: Meter) -> None: ...
