from collections.abc import Sequence

from .buffers import Meter

class Assignment:
    def __init__(self, height: int, width: int, meter: Meter) -> None: ...

def cheapest_assignment(
    table: Assignment, costs: Sequence[Sequence[int | None]], rows: Sequence[int], columns: Sequence[int]
) -> int | None: ...
