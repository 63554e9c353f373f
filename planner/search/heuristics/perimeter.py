"""Grows a perimeter round the goal, if the goal is nearly a whole state. With A*, that is a bidirectional search."""

from planner.containers.costs import INFINITE_COST, MAX_COST
from planner.control.budget import Steps
from planner.grounding.goal import Goal
from planner.grounding.operators import Operator, only_index
from planner.invariants._mutexes import Pairs
from planner.machine._variables import Layout
from planner.search.heuristics._dead_ends import DeadEnds
from planner.search.heuristics._perimeter import BackwardSearch, Perimeter
from planner.search.heuristics.builder import Builder


class PerimeterBuilder(Builder):
    topic = "perimeter"
    _text = ""

    def __str__(self) -> str:
        return self._text

    def steps(self) -> Steps[None]:
        analysis = self.analysis
        goal = yield from self.resources.goal
        if not goal.facts or 3 * len(goal.facts) < len(analysis.known):
            return
        operators, table = (yield from analysis.operators), (yield from self.resources.table)
        mutexes = yield from self.resources.mutexes
        goals = self._goal_states(goal, mutexes and mutexes.pairs)
        if operators is None or table is None or goals is None:
            return
        layout = Layout(self.task.variables, analysis.known)
        is_dead = mutexes and DeadEnds(mutexes.pairs, layout, analysis.known, self.meter)
        search = BackwardSearch(
            table, layout, self._groups(operators), map(layout.pack, goals), is_dead, self.meter
        )
        least_cost = min((operator.cost for operator in operators), default=0)
        while (radius := search.radius) is not None and search.size < self.config.most_perimeter_states:
            yield 0
            search.advance(self.config.perimeter_step)
            if (grown := search.radius) is not None and grown > radius:
                self.heuristic = Perimeter(search, min(MAX_COST, grown + least_cost))
                shown = self.task.problem.cost_value(grown)
                self._text = f"{search.size:,} states, all those within {shown} of the goal"
            self.states = search.size
        if radius is None:
            self.heuristic = Perimeter(search, INFINITE_COST)
            self._text = f"all {search.size:,} states from which the goal can be reached"

    def _goal_states(self, goal: Goal, pairs: Pairs | None) -> list[list[int]] | None:
        """None if there are too many."""
        variables = self.task.variables
        options = {v: sorted(goal.facts.get(v, variables.value_indices(v))) for v in self.analysis.known}
        states: list[dict[int, int]] = [{}]
        for variable in sorted(options, key=lambda variable: len(options[variable])):
            if len(states) * len(options[variable]) > 4 * self.config.most_goal_states:
                return None
            self.meter.spend(len(states) * len(options[variable]) * (10 + 3 * len(options)))
            states = [
                {**state, variable: value_index}
                for state in states
                for value_index in options[variable]
                if not pairs or all(pairs.allows(variable, value_index, *fact) for fact in state.items())
            ]
            if len(states) > self.config.most_goal_states:
                return None
        return [[state.get(variable, 0) for variable in range(variables.count)] for state in states]

    def _groups(self, operators: list[Operator]) -> dict[int, list[list[int]]]:
        """Files each operator under the widest variable whose value index it fixes, which rules out the most."""
        sizes = self.analysis.sizes
        groups: dict[int, list[list[int]]] = {}
        self.meter.spend(80 * len(operators))
        for number, operator in enumerate(operators):
            if operator.effects:
                fixed = {
                    v: value_index
                    for v, bits in operator.conditions.items()
                    if (value_index := only_index(bits)) is not None
                }
                fixed |= operator.effects
                variable = max(fixed, key=sizes.__getitem__)
                if variable not in groups:
                    groups[variable] = [[] for _ in range(sizes[variable])]
                groups[variable][fixed[variable]].append(number)
        return groups
