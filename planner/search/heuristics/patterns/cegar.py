"""Chooses patterns by counterexample-guided abstraction refinement (Rovner, Sievers and Helmert 2019)."""

from planner.control.budget import Steps
from planner.search.heuristics.builder import Builder
from planner.search.heuristics.patterns._regression import Regression
from planner.search.heuristics.patterns.cost_partitioning import (
    Abstractions,
    Pattern,
    abstractions_for,
    describe,
)


class CegarBuilder(Builder):
    """A pattern starts from one variable of the goal, and gains whichever variable makes its best plan fail."""

    topic = "cost partitioning"

    def steps(self) -> Steps[None]:
        abstractions = yield from abstractions_for(self.resources)
        if abstractions is None:
            return
        start, facts = self.analysis.start, abstractions.facts
        goals = sorted(facts, key=lambda variable: start[variable] in facts[variable])
        earlier: list[Pattern] = []
        for limit in self.config.cegar_sizes:
            patterns: list[Pattern] = []
            for variable in goals:
                if len(patterns) < self.config.most_cegar_patterns and not any(
                    variable in pattern for pattern in patterns
                ):
                    patterns.append((yield from self._refine(abstractions, variable, limit, patterns)))
            if patterns == earlier:
                continue
            orders = [patterns, patterns[::-1]] if limit > 1 and len(patterns) > 1 else [patterns]
            partitionings = []
            for order in orders:
                partitionings.append((yield from abstractions.partition(order)))
            self.heuristic, self.description = abstractions.heuristic(partitionings), describe(partitionings)
            earlier = patterns
            self.states += sum(table.size for tables in partitionings for table in tables)

    def _refine(
        self, abstractions: Abstractions, goal: int, limit: int, others: list[Pattern]
    ) -> Steps[Pattern]:
        pattern, sizes = [goal], self.analysis.sizes
        taken = {variable for other in others for variable in other}
        while True:
            room = limit // abstractions.size(pattern)
            fitting = {v for v in self.analysis.known if sizes[v] <= room and v not in pattern}
            if not fitting:
                break
            flaws = self._flaws(abstractions, (yield from abstractions.solve(sorted(pattern))), fitting)
            if not flaws:
                break
            # What other patterns have would only be counted once, so it comes last.
            pattern.append(min(flaws, key=lambda v: (v in taken and v in abstractions.facts, sizes[v], v)))
        return tuple(sorted(pattern))

    def _flaws(self, abstractions: Abstractions, regression: Regression, fitting: set[int]) -> set[int]:
        """Runs an abstract plan on the real start. Returns those of some variables that first get in its way."""
        state, facts, pattern = list(self.analysis.start), abstractions.facts, regression.table.pattern
        seen = {tuple(state[variable] for variable in pattern)}
        for _ in range(self.config.most_abstract_steps):
            if all(state[variable] in facts[variable] for variable in pattern if variable in facts):
                return {
                    variable for variable in fitting & facts.keys() if state[variable] not in facts[variable]
                }
            choices = []
            for number in regression.best_operators(state, abstractions.full_costs)[
                : self.config.most_abstract_choices
            ]:
                operator = abstractions.operators[number]
                self.meter.spend(40 + 5 * len(operator.conditions))
                if (after := tuple(operator.effects.get(v, state[v]) for v in pattern)) not in seen:
                    unmet = {
                        v
                        for v, indices in operator.conditions.items()
                        if v in fitting and not indices >> state[v] & 1
                    }
                    choices.append((len(unmet), -operator.cost, number, unmet, after))
            if not choices:
                break
            *_, number, unmet, after = min(choices)
            if unmet:
                return unmet
            seen.add(after)
            for variable, value_index in abstractions.operators[number].effects.items():
                state[variable] = value_index
        return set()
