"""Adds up one pattern database for each mover."""

from functools import partial

from planner.control.budget import Steps
from planner.grounding.goal import Goal
from planner.search.heuristics._heuristic import Sum
from planner.search.heuristics.builder import Builder
from planner.search.heuristics.patterns.projection import project


class MoverSumBuilder(Builder):
    """A pattern has a mover's cell, and ever more of the goal's variables that only its own moves change.

    No move changes two patterns, so none is counted twice.
    """

    topic = "additive patterns"

    def steps(self) -> Steps[None]:
        analysis = self.analysis
        movers = [a for a in analysis.anchors if a in analysis.known and not analysis.writers(a).size]
        if len(movers) < 2:
            return
        goal = yield from self.resources.goal()
        owned, last = self._owned(movers, goal), None
        for count in self.config.additive_widths:
            patterns = [[m, *owned[m][:count]] for m in movers if m in goal.facts or owned[m][:count]]
            if len(patterns) < 2 or patterns == last:
                continue
            projections, last = [], patterns
            for pattern in patterns:
                step = partial(project, analysis, goal, pattern)
                projection = yield from analysis.persist(step, self.config.most_projection_work)
                if projection is None:
                    return
                projections.append(projection)
            states = sum(projection.size for projection in projections)
            may_index = self.config.uses("direct indexing")
            self.heuristic = Sum([projection.heuristic(self.meter, may_index) for projection in projections])
            self.description = f"one for each of {len(patterns)} movers, with {states:,} states in all"
            self.states += states

    def _owned(self, movers: list[int], goal: Goal) -> dict[int, list[int]]:
        """By mover, the goal's other variables that no move but its own changes."""
        owned: dict[int, list[int]] = {mover: [] for mover in movers}
        for variable in goal.facts:
            anchors = self.analysis.anchors_of(self.analysis.writers(variable).tolist())
            if variable not in self.analysis.anchors and len(anchors) == 1:
                owner = self.analysis.diagrams.anchors[min(anchors)]
                if owner in owned:
                    owned[owner].append(variable)
        return owned
