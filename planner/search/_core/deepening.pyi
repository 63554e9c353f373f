from .bounds import Bound
from .searches import Search
from .spaces import Space

class Deepening(Search):
    def __init__(self, space: Space, bound: Bound | None, start: bytes) -> None: ...
