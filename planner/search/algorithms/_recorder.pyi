from planner.containers._vectors import Ints
from planner.search.algorithms._search import Observer

class Recorder(Observer):
    nodes: list[tuple[int, int, int, int, bytes]]
    expansions: Ints
    def __init__(self, words: int) -> None: ...
