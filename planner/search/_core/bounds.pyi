from collections.abc import Iterable, Sequence

from .variables import Layout

class Bound:
    def at(self, state: bytes) -> int | None: ...

class Greatest(Bound):
    def __init__(self, bounds: Iterable[Bound]) -> None: ...

class Total(Bound):
    def __init__(self, bounds: Iterable[Bound]) -> None: ...

class Geometry(Bound):
    def __init__(self, layout: Layout, columns: int, box: Sequence[int], rates: Sequence[int]) -> None: ...
