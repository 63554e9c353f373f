from collections.abc import Iterable

from planner.machine._variables import Layout
from planner.successors._generator import SuccessorGenerator

class ForgetfulSearch:
    expanded: int
    cost: int
    is_over: bool
    def __init__(
        self, successors: SuccessorGenerator, start: bytes, remembered: Layout, ranks: Iterable[int]
    ) -> None: ...
    def run(self, most_expanded: int) -> None: ...
    def share_missed(self, sound: ForgetfulSearch) -> float: ...
