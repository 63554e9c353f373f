from .bounds import Bound
from .spaces import Space

class Projection(Bound):
    def __init__(self, space: Space, start: bytes, with_leaves: bool = False) -> None: ...
    @property
    def size(self) -> int: ...
