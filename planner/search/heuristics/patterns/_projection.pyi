from planner.control._meter import Meter
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics._stored_distances import Projector
from planner.successors._generator import SuccessorGenerator

class Projection:
    def __init__(
        self,
        successors: SuccessorGenerator,
        start: bytes,
        keeps_edges: bool = False,
        projector: Projector | None = None,
    ) -> None: ...
    @property
    def size(self) -> int: ...
    def heuristic(self, meter: Meter, may_index: bool = False) -> Heuristic: ...
