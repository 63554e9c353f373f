from planner.machine._variables import Layout, Variables
from planner.search.heuristics._heuristic import Heuristic

class GridDistance(Heuristic):
    def __init__(
        self,
        variables: Variables,
        layout: Layout,
        variable: int,
        columns: int,
        box: tuple[int, int, int, int],
        rates: tuple[int, int, int, int],
    ) -> None: ...
