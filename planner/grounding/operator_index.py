"""What several heuristics want to know of a task. Each part is worked out once, when it is first needed."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, partial

from planner.containers._vectors import Ints
from planner.control._meter import Meter
from planner.control.budget import Shared, Steps, persist
from planner.control.config import SearchConfig
from planner.grounding._goal_test import GoalTest
from planner.grounding.goal import Facts, Goal, goal_test
from planner.grounding.operators import Operator
from planner.grounding.task import GroundTask
from planner.machine._variables import Layout


class OperatorIndex:
    """Reads the task's `abstraction`, so it may know of moves that cannot happen, but misses none that can."""

    def __init__(
        self, task: GroundTask, meter: Meter, config: SearchConfig, assumed: dict[int, int] | None = None
    ) -> None:
        """With `assumed`, operators are only those that apply when some variables have some value indices."""
        self.task, self.diagrams, self.meter = task, task.abstraction, meter
        self.config, self._assumed = config, assumed or {}
        self.start = task.layout.unpack(task.start)
        self.anchors = [anchor for anchor in self.diagrams.anchors if anchor is not None]
        self.operators = Shared(self._all_operators())  # None if there are too many.
        self.counted: set[int] = set()  # The counters whose goal has been put in terms of what they count.
        self._buckets: dict[int, list[Operator]] = {}

    @cached_property
    def known(self) -> list[int]:
        """The variables that the diagrams tell the truth about."""
        return [
            v for v in range(self.task.variables.count) if self.task.declaration(v) not in self.task.forgotten
        ]

    @cached_property
    def sizes(self) -> list[int]:
        return [self.task.variables.size(variable) for variable in range(self.task.variables.count)]

    @cached_property
    def goal_facts(self) -> Facts:
        task = self.task
        return {
            v: indices for v, indices in task.goal.facts.items() if task.declaration(v) not in task.forgotten
        }

    @cached_property
    def _index(self) -> tuple[Ints, list[Ints], list[Ints]]:
        return self.diagrams.index(self.meter)

    @property
    def buckets(self) -> Ints:
        """Those that have a move. There is one for each value of each anchor."""
        return self._index[0]

    def readers(self, variable: int) -> Ints:
        """The buckets that may test a variable, apart from those that it is the anchor of."""
        return self._index[1][variable]

    def writers(self, variable: int) -> Ints:
        """Likewise, those that may change it."""
        return self._index[2][variable]

    def operators_of(self, bucket: int) -> list[Operator]:
        if bucket not in self._buckets:
            self._buckets[bucket] = list(
                map(Operator._make, self.diagrams.paths(bucket, self._assumed, self.meter))
            )
        self.meter.spend(3 * len(self._buckets[bucket]))
        return self._buckets[bucket]

    def changing(self, variable: int) -> Iterator[Operator]:
        """The operators that set a variable, which must not be an anchor."""
        for bucket in self.writers(variable).tolist():
            yield from (operator for operator in self.operators_of(bucket) if variable in operator.effects)

    def buckets_of_forgotten_anchors(self, kept: Collection[int], watched: Iterable[int]) -> list[int]:
        """Those that may change a watched variable, and whose anchor a projection does not keep."""
        forgotten = {
            n for n, anchor in enumerate(self.diagrams.anchors) if anchor is not None and anchor not in kept
        }
        buckets = (
            {bucket for variable in watched for bucket in self.writers(variable).tolist()}
            if forgotten
            else ()
        )
        return sorted(bucket for bucket in buckets if self.diagrams.locate(bucket)[0] in forgotten)

    def all_values(self, variable: int) -> int:
        return (1 << self.task.variables.size(variable)) - 1

    def test_for(self, goal: Goal, layout: Layout | None = None) -> GoalTest:
        return goal_test(goal, layout or self.task.layout, self.task.variables, self.meter)

    def _all_operators(self) -> Steps[list[Operator] | None]:
        if any(
            self.task.variables.size(variable) > self.config.most_operator_values for variable in self.known
        ):
            return None
        operators: list[Operator] = []
        for bucket in self.buckets.tolist():
            found = yield from persist(
                self.meter,
                partial(self.operators_of, bucket),
                self.config.first_attempt,
                self.config.most_work_per_bucket,
            )
            if found is None or len(operators) + len(found) > self.config.most_operators:
                return None
            operators += found
        return operators
