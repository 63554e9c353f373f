from .searches import Search
from .spaces import Space

class BreadthFirst(Search):
    def __init__(self, space: Space, start: bytes) -> None: ...
