from collections.abc import Sequence

from planner.containers._vectors import Ints
from planner.control._meter import Meter
from planner.grounding.operators import Operator

class OperatorTable:
    count: int
    writers: list[Ints]
    def __init__(self, operators: Sequence[Operator], sizes: Sequence[int], meter: Meter) -> None: ...
