"""What several heuristics want to know of a task: which buckets touch a variable, and their operators."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import TypeVar

from planner.containers._vectors import Ints
from planner.control._meter import Meter
from planner.control.budget import Steps, persist
from planner.control.config import SearchConfig
from planner.grounding._goal_test import GoalTest
from planner.grounding.goal import Goal, goal_test
from planner.grounding.operators import Operator
from planner.grounding.task import GroundTask
from planner.machine._variables import Layout

T = TypeVar("T")


class TaskAnalysis:
    """Reads the task's `abstraction`, so it may know of moves that cannot happen, but misses none that can."""

    def __init__(
        self, task: GroundTask, meter: Meter, config: SearchConfig, assumed: dict[int, int] | None = None
    ) -> None:
        """With `assumed`, operators are only those that apply when some variables have some values."""
        self.task, self.diagrams, self.meter, self.config = task, task.abstraction, meter, config
        self.start = task.layout.unpack(task.start)
        self.sizes = list(map(task.variables.domain_size, range(task.variables.count)))
        self.known = list(filter(task.is_known, range(task.variables.count)))
        self.anchors = [anchor for anchor in self.diagrams.anchors if anchor is not None]
        # Only buckets that have a move.
        self.buckets, self._readers, self._writers = self.diagrams.index(meter)
        self._assumed = assumed or {}
        # By bucket, with the work that they took.
        self._operators: dict[int, tuple[list[Operator], int]] = {}

    def persist(self, step: Callable[[], T], most: int = 1 << 60) -> Steps[T | None]:
        return persist(self.meter, step, self.config.first_attempt, most)

    def readers(self, variable: int) -> Ints:
        """The buckets that may test a variable, apart from those that it is the anchor of."""
        return self._readers[variable]

    def writers(self, variable: int) -> Ints:
        """Likewise, those that may change it."""
        return self._writers[variable]

    def operators_of(self, bucket: int) -> list[Operator]:
        if bucket in self._operators:
            operators, work = self._operators[bucket]
            self.meter.charge(work)
        else:
            began = self.meter.work
            operators = list(map(Operator._make, self.diagrams.paths(bucket, self._assumed, self.meter)))
            self._operators[bucket] = operators, self.meter.work - began
        self.meter.spend(3 * len(operators))
        return operators

    @property
    def may_have_operators(self) -> bool:
        """False if a variable has too many values for them to be listed."""
        return all(self.sizes[variable] <= self.config.most_operator_values for variable in self.known)

    def all_operators(self) -> Steps[list[Operator] | None]:
        """None if there are too many."""
        if not self.may_have_operators:
            return None
        operators: list[Operator] = []
        for bucket in self.buckets.tolist():
            found = yield from self.persist(
                partial(self.operators_of, bucket), self.config.most_work_per_bucket
            )
            if found is None or len(operators) + len(found) > self.config.most_operators:
                return None
            operators += found
        return operators

    def changing(self, variable: int) -> Iterator[Operator]:
        """The operators that set a variable, which must not be an anchor."""
        for bucket in self.writers(variable).tolist():
            yield from (operator for operator in self.operators_of(bucket) if variable in operator.effects)

    def anchors_of(self, buckets: list[int]) -> set[int]:
        """By their numbers."""
        self.meter.spend(5 * len(buckets))
        return {self.diagrams.locate(bucket)[0] for bucket in buckets}

    def buckets_of_forgotten_anchors(self, kept: Collection[int], watched: Iterable[int]) -> list[int]:
        """Those that may change a watched variable, and whose anchor a projection does not keep."""
        anchors = enumerate(self.diagrams.anchors)
        forgotten = {number for number, anchor in anchors if anchor is not None and anchor not in kept}
        if not forgotten:
            return []
        buckets = {bucket for variable in watched for bucket in self.writers(variable).tolist()}
        return sorted(bucket for bucket in buckets if self.diagrams.locate(bucket)[0] in forgotten)

    def all_values(self, variable: int) -> int:
        """As bits."""
        return (1 << self.sizes[variable]) - 1

    def test_for(self, goal: Goal, layout: Layout | None = None) -> GoalTest:
        return goal_test(goal, layout or self.task.layout, self.task.variables, self.meter)
