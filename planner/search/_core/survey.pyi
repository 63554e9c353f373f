from collections.abc import Iterable

from .narrow import Narrow
from .spaces import Space

class Thrifty(Space):
    def __init__(self, inner: Space, frozen: Iterable[int]) -> None: ...

class Survey(Narrow):
    def reached(self) -> list[tuple[int, int, int]]: ...
