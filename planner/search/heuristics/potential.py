"""Counts what must go, and divides by the most that a move can remove for its cost."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from planner.containers.costs import MAX_COST
from planner.control.budget import Steps
from planner.grounding._goal_test import WeightedSum
from planner.grounding.goal import Goal
from planner.grounding.operators import Operator, indices_in
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics._potential import Potential
from planner.search.heuristics.builder import Builder


class _Sum(NamedTuple):
    name: str
    weights: dict[int, list[int]]  # By variable and value index. None is negative.
    allowed: int  # The most that it can be in a goal state.


class PotentialBuilder(Builder):
    """Tries the goal's own shortfall, and how many variables of one array have each value."""

    topic = "potentials"
    counts_goals = True

    def steps(self) -> Steps[None]:
        goal, start = (yield from self.resources.goal()), self.analysis.start
        sums = [s for s in self._sums(goal) if sum(w[start[v]] for v, w in s.weights.items()) > s.allowed + 1]
        operators = (yield from self.resources.operators()) if sums else None
        if not operators:
            return
        found: dict[str, Heuristic] = {}
        for name, weights, allowed in sums[: self.config.most_potential_sums]:
            yield 0
            rate = self._least_price(operators, weights)
            if rate and rate.numerator * sum(map(max, weights.values())) < MAX_COST:
                table = WeightedSum(self.task.layout, weights)
                found[name] = Potential(table, self.meter, allowed, rate.denominator, rate.numerator)
        if found:
            name = max(found, key=lambda name: found[name].at(self.task.start) or 0)
            self.heuristic, self.description = found[name], f"the cost of removing what is too much of {name}"

    def _sums(self, goal: Goal) -> Iterator[_Sum]:
        task, sizes = self.task, self.analysis.sizes
        if goal.shortfalls:
            yield _Sum("the goal's sum", dict(goal.shortfalls), goal.slack)
        members = defaultdict(list)
        for variable in goal.facts:
            if sizes[variable] <= self.config.most_potential_values:
                members[task.array_of(variable)].append(variable)
        for array, variables in members.items():
            self.meter.spend(50 * len(variables))
            values = {
                v: [task.variables.value(v, value_index) for value_index in range(sizes[v])]
                for v in variables
            }
            for value in sorted({value for own in values.values() for value in own}):
                weights = {v: [int(other == value) for other in own] for v, own in values.items()}
                allowed = sum(
                    any(weights[v][value_index] for value_index in goal.facts[v]) for v in variables
                )
                yield _Sum(f"{array.name} = {array.spelt(value)}", weights, allowed)

    def _least_price(self, operators: list[Operator], weights: dict[int, list[int]]) -> Fraction | None:
        """For each unit that a move may take off the sum."""
        prices = set()
        for operator in operators:
            self.meter.spend(10 + 20 * len(operator.effects))
            removed = 0
            for variable in operator.effects.keys() & weights.keys():
                before = indices_in(operator.conditions.get(variable, self.analysis.all_values(variable)))
                removed += (
                    max(weights[variable][value_index] for value_index in before)
                    - weights[variable][operator.effects[variable]]
                )
            if removed > 0:
                prices.add((operator.cost, removed))
        return min((Fraction(*price) for price in prices), default=None)
