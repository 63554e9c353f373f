from collections.abc import Container, Iterable, Sequence

from planner.machine._variables import Variables
from planner.search.algorithms._search import Search
from planner.successors._generator import SuccessorGenerator

class NoveltyUniformCost(Search):
    pruned: bool
    def __init__(
        self,
        successors: SuccessorGenerator,
        variables: Variables,
        start: bytes,
        *,
        features: Iterable[int],
        partition: Sequence[tuple[int, int, int, bool]],
        side_effects: Iterable[int | None],
        unit: int,
        width: int,
        by_last_rise: bool,
    ) -> None: ...
    def grow(
        self, expansions: int, most_cost: int | None, until_goal: bool, variable: int, values: Container[int]
    ) -> int: ...
    def first_of_each(
        self, variables: Sequence[int], variable: int, values: Container[int] | None
    ) -> list[int]: ...
    def path(self, id: int, least_cost: int = 0) -> list[int]: ...
    def cost(self, id: int) -> int: ...
    def value(self, id: int, variable: int) -> int: ...
