from collections.abc import Sequence

from planner.search.containers._meter import Meter
from planner.search.containers._vectors import Ints
from planner.search.translate.operators import Operator

class OperatorTable:
    count: int
    writers: list[Ints]
    def __init__(self, operators: Sequence[Operator], sizes: Sequence[int], meter: Meter) -> None: ...
