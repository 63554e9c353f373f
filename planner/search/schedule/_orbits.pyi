from collections.abc import Sequence

from planner.control._meter import Meter
from planner.invariants._symmetries import Symmetries
from planner.invariants.board_symmetries import Permutation
from planner.machine._variables import Layout
from planner.search.successors._generator import SuccessorGenerator

class LeastImage(Symmetries):
    def __init__(
        self, layout: Layout, permutations: Sequence[Permutation], objects: Symmetries, meter: Meter
    ) -> None: ...

def share_of_orbits(
    successors: SuccessorGenerator, start: bytes, before: Symmetries, after: Symmetries, states: int
) -> float: ...
