"""Adds up pattern databases by saturated cost partitioning (Seipp, Keller and Helmert 2020)."""

from collections.abc import Sequence
from functools import partial
from math import gcd, prod
from typing import TypeAlias

from planner.containers._vectors import Ints
from planner.control.budget import Steps, within
from planner.grounding._operator_table import OperatorTable
from planner.grounding.goal import Facts
from planner.grounding.operators import Operator
from planner.grounding.task_analysis import TaskAnalysis
from planner.invariants._mutexes import Pairs
from planner.search.heuristics._heuristic import Heuristic, Max, Sum
from planner.search.heuristics.patterns._pattern_database import DistanceTable, PatternDatabase
from planner.search.heuristics.patterns._regression import Regression
from planner.search.heuristics.resources import Resources

Pattern: TypeAlias = tuple[int, ...]


class Abstractions:
    """Builds the projections of one task onto any patterns."""

    def __init__(
        self,
        analysis: TaskAnalysis,
        operators: list[Operator],
        table: OperatorTable,
        facts: Facts,
        pairs: Pairs | None,
    ) -> None:
        self.analysis, self.operators, self.table = analysis, operators, table
        self.facts, self.pairs = facts, pairs
        self.meter, self.config = analysis.meter, analysis.config
        costs = [operator.cost for operator in operators]
        self.unit = max(1, gcd(*costs))
        if max(costs) > self.config.most_table_cost * self.unit:
            self.unit = max(1, min(cost for cost in costs if cost) // 10)
        self._costs = [min(self.config.most_table_cost, cost // self.unit) for cost in costs]
        self.full_costs = Ints(self._costs)

    def size(self, pattern: Sequence[int]) -> int:
        return prod(self.analysis.sizes[variable] for variable in pattern)

    def solve(self, pattern: Sequence[int], costs: Ints | None = None) -> Steps[Regression]:
        costs, config = costs or self.full_costs, self.config
        set_up = partial(Regression, self.table, pattern, self.facts, costs, self.pairs)
        work, regression = config.first_attempt + self.size(pattern) // 16, None
        while regression is None:
            yield work
            regression, work = within(self.meter, work, partial(set_up, self.meter)), 4 * work
        while not regression.advance(self.config.table_step, self.meter):
            yield 0
        return regression

    def partition(self, patterns: Sequence[Pattern]) -> Steps[list[DistanceTable]]:
        """Each table in turn takes only the costs that it needs, and leaves the rest to those after it."""
        costs, tables = Ints(self._costs), []
        affected = [{op for v in pattern for op in self.table.writers[v].tolist()} for pattern in patterns]
        self.meter.spend(2 * (len(self._costs) + sum(map(len, affected))))
        for number, pattern in enumerate(patterns):
            regression = yield from self.solve(pattern, costs)
            if not regression.table.is_blank():
                tables.append(regression.table)
                if any(not affected[number].isdisjoint(later) for later in affected[number + 1 :]):
                    yield regression.work
                    regression.saturate(costs, self.meter)
        return tables

    def heuristic(self, partitionings: Sequence[Sequence[DistanceTable]]) -> Heuristic:
        """The best of several sums."""
        database = partial(
            PatternDatabase, layout=self.analysis.task.layout, unit=self.unit, meter=self.meter
        )
        return Max([Sum(map(database, tables)) for tables in partitionings])


def abstractions_for(resources: Resources) -> Steps[Abstractions | None]:
    goal = yield from resources.goal()
    if not goal.facts or not goal.is_possible:
        return None
    operators, table = (yield from resources.operators()), (yield from resources.table())
    if not operators or table is None:
        return None
    if mutexes := (yield from resources.mutexes()):
        return Abstractions(resources.analysis, operators, mutexes.table, goal.facts, mutexes.pairs)
    return Abstractions(resources.analysis, operators, table, goal.facts, None)


def describe(partitionings: Sequence[Sequence[DistanceTable]]) -> str:
    tables = [table for tables in partitionings for table in tables]
    widest = max((len(table.pattern) for table in tables), default=0)
    return (
        f"{len(tables)} tables over up to {widest} variables, with {sum(table.size for table in tables):,} entries, "
        f"in {len(partitionings)} saturated cost partitioning{'' if len(partitionings) == 1 else 's'}"
    )
