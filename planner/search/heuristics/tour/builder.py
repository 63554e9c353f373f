"""Builds the tour heuristic: one small projection for each missing fact of the goal."""

from functools import partial
from math import sqrt

from planner.control.budget import Steps
from planner.grounding.goal import Goal
from planner.grounding.operators import Operator, as_bits
from planner.machine._variables import Layout
from planner.search.heuristics.builder import Builder
from planner.search.heuristics.patterns._projection import Projection
from planner.search.heuristics.resources import Resources
from planner.search.heuristics.tour._tour import Tour, TourTable
from planner.successors._diagram_successors import DiagramSuccessors
from planner.successors.macro_moves import MacroMoves

_NEIGHBOURS = 4  # A leg of a tour is about as long as the mean way to so many of the nearest facts.


class TourBuilder(Builder):
    topic = "tour"
    counts_goals = True

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._pose = list(self.analysis.anchors)
        self._achievers: dict[int, list[Operator]] = {}

    def steps(self) -> Steps[None]:
        if len(self.analysis.anchors) != 1:
            return
        goal = yield from self.resources.goal()
        if not 2 <= len(self._missing(goal)) <= self.config.most_tour_facts:
            return
        # Walks that change a forgotten counter would bring it back into each projection.
        macro_moves = (
            None if self.resources.steps_change_forgotten else (yield from self.resources.macro_moves())
        )
        self._pose = macro_moves.pose if macro_moves else self._pose
        if not (facts := self._missing(goal)):
            return
        # A tour through n random points of an area A is about 0.7 * sqrt(n * A) long.
        self.start_estimate = int(0.7 * sqrt(len(facts) * self.analysis.buckets.size) * self.task.least_cost)
        diagrams = self.task.diagrams if macro_moves else self.analysis.diagrams
        table = TourTable(diagrams, self.task.layout, facts)
        tour, legs = Tour(table, None, self.meter), 0.0
        for added, variable in enumerate(facts, 1):
            causes = yield from self.analysis.persist(partial(self._causes, variable, facts, goal.counted))
            layout = Layout(self.task.variables, {*self._pose, *(causes or ())})
            projection = yield from self._project(goal, layout, macro_moves)
            test = self.analysis.test_for(Goal({variable: facts[variable]}), layout)
            nearest = table.add(projection, test, self.meter)[:_NEIGHBOURS]
            legs += sum(nearest) / max(1, len(nearest))
            self.states += projection.size
            self.start_estimate = max(int(legs * len(facts) / added), tour.at(self.task.start) or 0)
        self.heuristic, self.macro_moves = tour, macro_moves
        self.description = f"{len(facts)} goal facts, from projections of {self.states:,} states in all"
        if self.config.uses("Held-Karp"):
            yield from self._add_tree(tour, Tour(table, table.links(), self.meter), len(facts))

    def _project(self, goal: Goal, layout: Layout, macro_moves: MacroMoves | None) -> Steps[Projection]:
        if macro_moves:
            successors = macro_moves.over(goal, layout)
        else:
            successors = DiagramSuccessors(
                self.analysis.diagrams, self.analysis.test_for(goal, layout), self.meter
            )
        projection = yield from self.analysis.persist(partial(Projection, successors, self.task.start, True))
        assert projection
        return projection

    def _missing(self, goal: Goal) -> dict[int, frozenset[int]]:
        """A counter adds nothing to the facts that it counts, and its projection would have to keep them all."""
        start, left_out = self.analysis.start, {*self._pose, *goal.counted}
        return {
            v: indices for v, indices in goal.facts.items() if start[v] not in indices and v not in left_out
        }

    def _add_tree(self, tour: Tour, with_tree: Tour, facts: int) -> Steps[None]:
        """The Held-Karp bound is slower. Unless it does better at the start, it waits for a longer search."""
        if with_tree.at(self.task.start) == tour.at(self.task.start):
            yield self.config.held_karp_delay * facts**2
        self.heuristic = with_tree
        self.description += "; with the Held-Karp bound"

    def _causes(self, variable: int, facts: dict[int, frozenset[int]], counted: frozenset[int]) -> list[int]:
        """A fact's variable, and those behind it: what achieving it needs, and so on back to the start."""
        variables, start = self.task.variables, self.analysis.start
        kept, valuations = [variable], variables.domain_size(variable)
        wanted = [(variable, as_bits(facts[variable]))]
        for subject, indices in wanted:
            for operator in self._ways_to_set(subject, len(facts)):
                if not indices >> operator.effects[subject] & 1:
                    continue
                for cause, allowed in operator.conditions.items():
                    if cause in self._pose or cause in counted:
                        continue
                    if (
                        cause not in kept
                        and valuations * variables.domain_size(cause) <= self.config.most_tour_valuations
                    ):
                        kept.append(cause)
                        valuations *= variables.domain_size(cause)
                    if cause in kept and not allowed >> start[cause] & 1 and (cause, allowed) not in wanted:
                        wanted.append((cause, allowed))
        return kept

    def _ways_to_set(self, variable: int, facts: int) -> list[Operator]:
        if variable not in self._achievers:
            few = self.analysis.writers(variable).size <= max(self.config.most_traced_buckets, 16 * facts)
            self._achievers[variable] = list(self.analysis.changing(variable)) if few else []
        self.meter.spend(20 * len(self._achievers[variable]))
        return self._achievers[variable]
