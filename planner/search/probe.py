"""A short search on the bytecode, for problems whose diagrams could take far longer than their search."""

from planner.control.explanation import Explanation
from planner.grounding.translator import Translator
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._iterative_deepening import IterativeDeepening
from planner.search.heuristics._heuristic import GoalAware, Max
from planner.search.progress import Progress
from planner.successors.single_moves import endless_loop_met_by, single_moves


def probe(problem: Problem, start: State, progress: Progress, work: int, *, is_deepening: bool) -> bool:
    """Returns whether that much work has settled the problem. IDA* stores no states, so it suits very wide ones."""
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
