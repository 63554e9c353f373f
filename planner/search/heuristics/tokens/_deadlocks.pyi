from collections.abc import Collection, Iterable

from planner.control._meter import Meter

class GroupMoves:
    def __init__(
        self,
        sites: int,
        cells: Collection[int],
        moves: Iterable[tuple[int, int, int, int, frozenset[int], frozenset[int], int]],
    ) -> None: ...

class Deadlocks:
    group: int
    def __init__(self, group: int, moves: GroupMoves, acceptable: Iterable[int], meter: Meter) -> None: ...
