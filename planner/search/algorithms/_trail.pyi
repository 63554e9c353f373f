from planner.containers._vectors import Ints
from planner.machine._variables import Layout, Variables
from planner.search.algorithms._search import Observer

class Trail(Observer):
    values: Ints
    def __init__(
        self, variables: Variables, layout: Layout, variable: int | None, otherwise: int
    ) -> None: ...
