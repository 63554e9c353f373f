from planner.control._meter import Meter
from planner.invariants._symmetries import Symmetries
from planner.search.algorithms._dominance import ParetoFronts
from planner.search.algorithms._search import Observer, Search
from planner.search.heuristics._heuristic import Heuristic
from planner.successors._generator import SuccessorGenerator

class BestFirst(Search):
    layers: int
    cutoff: int
    fronts: ParetoFronts | None
    expansions_per_batch_member: int
    late_tie_bits: int
    def __init__(
        self,
        successors: SuccessorGenerator,
        heuristic: Heuristic | None,
        start: bytes | None,
        weight: float | None = 1,
        observer: Observer | None = None,
        symmetries: Symmetries | None = None,
        meter: Meter | None = None,
    ) -> None: ...
    def adopt(self, heuristic: Heuristic, reconsider: bool) -> None: ...
    def node(self, id: int) -> tuple[int, int, bool]: ...
    def lower_bound(self) -> int: ...
