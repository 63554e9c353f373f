from .searches import Search
from .spaces import SuccessorGenerator

class BreadthFirst(Search):
    def __init__(self, space: SuccessorGenerator, start: bytes) -> None: ...
