from collections.abc import Sequence
from enum import IntEnum

from planner.maps.map import Table

class Placing(IntEnum):
    EVERYWHERE = 0
    BY_CELL = 1
    BY_OWNER = 2
    IN_ORDER = 3

class Coding(IntEnum):
    AMOUNT = 0
    ONE_HOT = 1
    ROW = 2
    COLUMN = 3
    COUNT = 4
    CHOSEN = 5

class Painter:
    def __init__(
        self,
        layers: Sequence[tuple[Placing, Coding, int, Table, Table, Table, float, float]],
        rows: int,
        columns: int,
        shape: tuple[int, int],
        radius: int | None,
        here: Table,
        heading: Table,
    ) -> None: ...
    def paint(self, planes: object) -> None: ...
