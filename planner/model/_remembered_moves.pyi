from collections.abc import Callable, Iterable

from planner.model.frames import Frame

class RememberedMoves:
    def __init__(self, labels: Iterable[str], cells: int) -> None: ...
    def follow(self, labels: list[str], frame: Frame, run: Callable[[str, Frame], int]) -> int: ...
