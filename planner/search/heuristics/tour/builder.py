"""Builds the tour heuristic: one small projection for each missing fact of the goal."""

from functools import partial

from planner.control.budget import Steps, persist
from planner.grounding.goal import Goal
from planner.grounding.operators import Operator, as_bits
from planner.machine._variables import Layout
from planner.search.heuristics.builder import Builder, Resources
from planner.search.heuristics.patterns._projection import Projection
from planner.search.heuristics.tour._tour import Tour
from planner.search.successors._diagram_successors import DiagramSuccessors

_NEIGHBOURS = 4  # A leg of a tour is about as long as the mean way to so many of the nearest facts.


class TourBuilder(Builder):
    topic = "tour"
    priority = 4  # It soon has a forecast, and is then either rushed or outrun.
    counts_goals = True

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._pose = list(self.analysis.anchors)
        self._sizes: list[int] = []
        self._achievers: dict[int, list[Operator]] = {}
        self._has_tree = False

    def __str__(self) -> str:
        text = f"{len(self._sizes)} goal facts, from projections of {sum(self._sizes):,} states in all"
        return text + "; with the Held-Karp bound" * self._has_tree

    def steps(self) -> Steps[None]:
        analysis = self.analysis
        if len(analysis.anchors) != 1:
            return
        goal = yield from self.resources.goal
        if not 2 <= len(self._missing(goal)) <= self.config.most_tour_facts:
            return
        macro_moves = yield from self.resources.macro_moves
        self._pose = macro_moves.pose if macro_moves else self._pose
        facts = self._missing(goal)
        tour, work, links = (
            Tour(analysis.diagrams, self.task.layout, facts, self.meter),
            self.config.first_attempt,
            0.0,
        )
        for variable in facts:
            causes = yield from persist(self.meter, partial(self._causes, variable, facts), work)
            layout = Layout(self.task.variables, {*self._pose, *(causes or ())})
            if macro_moves:
                successors = macro_moves.over(goal, layout)
            else:
                successors = DiagramSuccessors(analysis.diagrams, analysis.test_for(goal, layout), self.meter)
            projection = yield from persist(
                self.meter, partial(Projection, successors, self.task.start, True), work
            )
            assert projection
            nearest = tour.add(projection, analysis.test_for(Goal({variable: facts[variable]}), layout))[
                :_NEIGHBOURS
            ]
            links += sum(nearest) / max(1, len(nearest))
            self._sizes.append(projection.size)
            self.states += projection.size
            self.forecast = max(int(links * len(facts) / len(self._sizes)), tour.at(self.task.start) or 0)
        if facts:
            if self.config.uses("Held-Karp"):
                self._try_tree(tour)
            self.heuristic, self.macro_moves = tour, macro_moves

    def _missing(self, goal: Goal) -> dict[int, frozenset[int]]:
        """A counter adds nothing to the facts that it counts, and its projection would have to keep them all."""
        start, left_out = self.analysis.start, {*self._pose, *self.analysis.counted}
        return {
            v: indices for v, indices in goal.facts.items() if start[v] not in indices and v not in left_out
        }

    def _try_tree(self, tour: Tour) -> None:
        """The Held-Karp bound is slower, so it stays only if it does better at the start."""
        assigned = tour.at(self.task.start)
        tour.add_spanning_tree()
        self._has_tree = assigned is not None and tour.at(self.task.start) != assigned
        if not self._has_tree:
            tour.remove_spanning_tree()

    def _causes(self, variable: int, facts: dict[int, frozenset[int]]) -> list[int]:
        """A fact's variable, and those behind it: what achieving it needs, and so on back to the start."""
        variables, start = self.task.variables, self.analysis.start
        kept, valuations = [variable], variables.size(variable)
        wanted = [(variable, as_bits(facts[variable]))]
        for subject, indices in wanted:
            for operator in self._ways_to_set(subject, len(facts)):
                for cause, allowed in (
                    operator.conditions.items() if indices >> operator.effects[subject] & 1 else ()
                ):
                    if cause in self._pose or cause in self.analysis.counted:
                        continue
                    if (
                        cause not in kept
                        and valuations * variables.size(cause) <= self.config.most_tour_valuations
                    ):
                        kept.append(cause)
                        valuations *= variables.size(cause)
                    if cause in kept and not allowed >> start[cause] & 1 and (cause, allowed) not in wanted:
                        wanted.append((cause, allowed))
        return kept

    def _ways_to_set(self, variable: int, facts: int) -> list[Operator]:
        if variable not in self._achievers:
            few = self.analysis.writers(variable).size <= max(self.config.most_traced_buckets, 16 * facts)
            self._achievers[variable] = list(self.analysis.changing(variable)) if few else []
        self.meter.spend(3 * len(self._achievers[variable]))
        return self._achievers[variable]
