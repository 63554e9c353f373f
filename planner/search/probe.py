"""A short search on the bytecode, for problems whose diagrams could take far longer than their search."""

from math import log2

from planner.control.explanation import Explanation
from planner.grounding.translator import Translator
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.progress import Progress
from planner.system.limits import LimitReached

_LEAST_WORK_PER_MOVE = 3
_SHARE_OF_EXPANSIONS = 4  # Of those that a limit leaves, a probe may take one in so many.


class Settled(Exception):
    """A probe has ended the run."""


class Probes:
    """Decides when one run probes, and for how long."""

    def __init__(self, problem: Problem, start: State, progress: Progress) -> None:
        self.problem, self.start, self.progress, self.config = problem, start, progress, progress.config
        domain = problem.domain
        self._changing = [
            v for v in domain.tables if v.changes and (domain.has_agent or v is not domain.here)
        ]
        self._longest = 0  # The most work that one has been allowed.

    def arrange(self) -> None:
        """One comes at once if the diagrams are sure to be slow, and else when they turn out to be."""
        problem = self.problem
        # Queries for a route share one translation, which a probe would keep them from ever making.
        is_query = problem.family.size > 1 or self.start is not problem.initial
        is_route = len(self._changing) == 1 and self._changing[0].index is None
        if work := self._work_among_many_things():
            self._run(work, is_deepening=True)
        elif not (is_route and (is_query or self._is_map_small)):
            self.progress.interlude = self._when_grounding_is_slow

    @property
    def _is_map_small(self) -> bool:
        return self.problem.rows * self.problem.columns <= self.config.most_probed_cells

    def _work_among_many_things(self) -> int:
        """A move of a thing gets a diagram for each cell, so many things on a wide map are slow to set up."""
        problem, config = self.problem, self.config
        if len(problem.moves) < config.probed_moves:
            return 0
        names = {a.name for a in problem.domain.actions if any(p.type.kind == "thing" for p in a.parameters)}
        moves = sum(move.action.name in names for move in problem.moves.values())
        diagrams = moves * problem.rows * problem.columns
        if moves < config.probed_moves or diagrams < config.probed_diagrams:
            return 0
        return min(config.most_probe_work, config.probe_work_per_diagram * diagrams)

    def _when_grounding_is_slow(self, work_left: int | None) -> None:
        config = self.config
        if work_left is not None and work_left < config.least_work_to_probe:
            return
        allowance = config.probe_work_per_grounding * (work_left or 0)
        if self._covers_all_states(allowance, _LEAST_WORK_PER_MOVE * len(self.problem.moves)):
            self._run(config.probe_work, allowance)
        elif self._is_map_small:
            self._run(config.probe_work)

    def _covers_all_states(self, work: int, work_per_state: float) -> bool:
        problem = self.problem
        return work >= work_per_state and log2(work / work_per_state) >= sum(
            len(problem.keys(v)) * log2(max(1, len(problem.extent(v.type)) + v.type.optional))
            for v in self._changing
        )

    def _run(self, work: int, allowance: int = 0, *, is_deepening: bool = False) -> None:
        """Nothing of a probe is kept, so another must be allowed much more to be worth it."""
        if max(work, allowance) <= 2 * self._longest:
            return
        self._longest = max(work, allowance)
        try:
            if self._probe(work, allowance, is_deepening):
                raise Settled
        except LimitReached as reached:
            if reached.limit != "memory":  # The usual search may well fit.
                raise

    def _probe(self, work: int, allowance: int, is_deepening: bool) -> bool:
        """Returns whether the problem is settled. After some work, it goes on only if the allowance will do.

        IDA* stores no states, so it suits very wide ones.
        """
        from planner.search.algorithms._best_first import BestFirst
        from planner.search.algorithms._iterative_deepening import IterativeDeepening
        from planner.search.heuristics._heuristic import GoalAware, Max
        from planner.successors.single_moves import endless_loop_met_by, single_moves

        progress = self.progress
        explanation, meter = progress.explanation, progress.meter
        own = Explanation(explanation.limits)
        with explanation.limits.enforced():
            task = (
                Translator(self.problem, self.start, meter, self.config).translation(own, is_blind=True).task
            )
        moves = single_moves(task, meter)
        heuristic = GoalAware(Max([]), moves.goal, task.least_cost)
        search = (
            IterativeDeepening(moves, heuristic, task.start)
            if is_deepening
            else BestFirst(moves, heuristic, task.start, 1)
        )
        began, most = meter.work, progress.expansions_left // _SHARE_OF_EXPANSIONS
        is_over = progress.run(search, work, "probing", most)
        if not is_over and self._covers_all_states(
            allowance, (meter.work - began + 1) / (search.expanded + 1)
        ):
            is_over = progress.run(search, allowance, "probing", most)
        if not is_over:
            return False
        explanation.retract(kept=())
        explanation.note("variables", own.notes()["variables"])
        explanation.note("moves", f"{len(task.labels):,}, as code that runs on each state")
        explanation.note("probing", "a short search was enough, so nothing else was derived")
        progress.run_to_end(search)
        progress.is_proved, progress.endless_loop = True, endless_loop_met_by(moves)
        return True
