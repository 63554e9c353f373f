from collections.abc import Collection, Sequence

from planner.control._meter import Meter
from planner.grounding._operator_table import OperatorTable
from planner.invariants.board_symmetries import Permutation

class Pairs:
    facts: int
    def __init__(self, sizes: Sequence[int], full: bool) -> None: ...
    def allows(self, variable: int, value_index: int, other: int, other_index: int) -> bool: ...
    def is_kept_by(self, permutation: Permutation, meter: Meter) -> bool: ...
    def tobytes(self) -> bytes: ...

class PairReachability:
    pairs: Pairs
    def __init__(
        self,
        table: OperatorTable,
        prior: Pairs,
        ends: dict[int, Collection[int]],
        backwards: bool,
        meter: Meter,
    ) -> None: ...
    def advance(self) -> bool: ...
    def disambiguated(self) -> OperatorTable: ...
