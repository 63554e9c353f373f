from collections.abc import Sequence

from planner.search.containers._meter import Meter
from planner.search.successors._generator import SuccessorGenerator
from planner.search.translate._symmetries import Symmetries
from planner.search.translate._variables import Layout
from planner.search.translate.board_symmetries import Permutation

class LeastImage(Symmetries):
    def __init__(
        self, layout: Layout, permutations: Sequence[Permutation], objects: Symmetries, meter: Meter
    ) -> None: ...

def share_of_orbits(
    successors: SuccessorGenerator, start: bytes, before: Symmetries, after: Symmetries, states: int
) -> float: ...
