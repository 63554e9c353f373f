"""A short search on the bytecode, for problems whose diagrams could take far longer than their search."""

from math import log2

from planner.control.explanation import Explanation
from planner.grounding.translator import Translator
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.progress import Progress


class Settled(Exception):
    """A probe has ended the run."""


class Probes:
    """Decides when one run probes, and for how long."""

    def __init__(self, problem: Problem, start: State, progress: Progress) -> None:
        self.problem, self.start, self.progress, self.config = problem, start, progress, progress.config
        self._changing = [variable for variable in problem.domain.tables if variable.changes]
        self._longest = 0  # The work of the longest so far.

    def arrange(self) -> None:
        """One comes at once if the diagrams are sure to be slow, and else when they turn out to be."""
        # Queries for a route share one translation, which a probe would keep them from ever making.
        is_query = self.problem.family.size > 1 or self.start is not self.problem.initial
        if work := self._work_among_many_things():
            self._run(work, is_deepening=True)
        elif not (is_query and len(self._changing) == 1):
            self.progress.interlude = self._when_grounding_is_slow

    def _work_among_many_things(self) -> int:
        """A move of a thing gets a diagram for each cell, so many things on a wide map are slow to set up."""
        problem, config = self.problem, self.config
        if len(problem.moves) < config.probed_moves:
            return 0
        moves = sum(
            any(p.type.kind == "thing" for p in move.action.parameters) for move in problem.moves.values()
        )
        diagrams = moves * problem.rows * problem.columns
        if moves < config.probed_moves or diagrams < config.probed_diagrams:
            return 0
        return min(config.most_probe_work, config.probe_work_per_diagram * diagrams)

    def _when_grounding_is_slow(self, work_left: int) -> None:
        problem, config = self.problem, self.config
        states_paid_for = work_left / len(problem.moves)  # At one unit for each move in each state.
        if states_paid_for >= 1 and self._state_bits() <= log2(states_paid_for):
            self._run(max(config.probe_work_per_grounding * work_left, config.probe_work))
        elif problem.rows * problem.columns <= config.most_probed_cells and len(self._changing) > 1:
            self._run(config.probe_work)

    def _state_bits(self) -> float:
        problem = self.problem
        return sum(
            len(problem.keys(v)) * log2(max(1, len(problem.extent(v.type)) + v.type.optional))
            for v in self._changing
            if v is not problem.domain.here or problem.domain.has_agent
        )

    def _run(self, work: int, *, is_deepening: bool = False) -> None:
        """Nothing of a probe is kept, so another must be much longer to be worth it."""
        if work > 2 * self._longest:
            self._longest = work
            if _probe(self.problem, self.start, self.progress, work, is_deepening=is_deepening):
                raise Settled


def _probe(problem: Problem, start: State, progress: Progress, work: int, *, is_deepening: bool) -> bool:
    """Returns whether that much work has settled the problem. IDA* stores no states, so it suits very wide ones."""
    from planner.search.algorithms._best_first import BestFirst
    from planner.search.algorithms._iterative_deepening import IterativeDeepening
    from planner.search.heuristics._heuristic import GoalAware, Max
    from planner.successors.single_moves import endless_loop_met_by, single_moves

    explanation, meter = progress.explanation, progress.meter
    config = progress.config.switching_off(["reachability", "diagrams"])
    own = Explanation(explanation.limits)
    with explanation.limits.enforced():
        task = Translator(problem, start, meter, config).translation(own, is_blind=True).task
    moves = single_moves(task, meter)
    heuristic = GoalAware(Max([]), moves.goal, task.least_cost)
    search = (
        IterativeDeepening(moves, heuristic, task.start)
        if is_deepening
        else BestFirst(moves, heuristic, task.start, 1)
    )
    if not progress.run(search, work, "probing"):
        return False
    explanation.retract(kept=())
    explanation.note("variables", own.notes()["variables"])
    explanation.note("moves", f"{len(task.labels):,}, as code that runs on each state")
    explanation.note("probing", "a short search was enough, so nothing else was derived")
    progress.run_to_end(search)
    progress.is_proved, progress.endless_loop = True, endless_loop_met_by(moves)
    return True
