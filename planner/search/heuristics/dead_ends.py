"""Prunes the states that backward h² has shown to be dead ends."""

from planner.control.budget import Steps
from planner.search.heuristics._dead_ends import DeadEnds
from planner.search.heuristics.builder import Builder


class DeadEndBuilder(Builder):
    topic = "dead ends"

    def steps(self) -> Steps[None]:
        mutexes = yield from self.resources.mutexes()
        if mutexes and mutexes.rules_out_reachable:
            self.description = (
                f"pairs among {mutexes.pairs.facts:,} facts from which no plan leads, by backward h²"
            )
            self.heuristic = DeadEnds(mutexes.pairs, self.task.layout, self.analysis.known, self.meter)
