from planner.search.algorithms._search import Observer
from planner.search.containers._vectors import Ints
from planner.search.translate._variables import Layout, Variables

class Trail(Observer):
    values: Ints
    def __init__(
        self, variables: Variables, layout: Layout, variable: int | None, otherwise: int
    ) -> None: ...
