"""A short IDA* on the bytecode, for problems whose diagrams could take far longer than their search."""

from planner.grounding.translator import Translator
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.algorithms._iterative_deepening import IterativeDeepening
from planner.search.heuristics._heuristic import GoalAware, Max
from planner.search.progress import Progress
from planner.search.successors.single_moves import endless_loop_met_by, single_moves


def probe(problem: Problem, start: State, progress: Progress, work: int) -> bool:
    """Returns whether that much work has settled the problem."""
    explanation, meter = progress.explanation, progress.meter
    config = progress.config.switching_off(["reachability", "diagrams"])
    config = config._replace(
        grounding_work=0, grounding_work_for_map=0, grounding_work_per_move=0
    )  # No heuristic.
    with explanation.limits.enforced():
        task = Translator(problem, start, meter, config).translation(explanation).task
    moves = single_moves(task, meter)
    search = IterativeDeepening(moves, GoalAware(Max([]), moves.goal, task.least_cost), task.start)
    if not progress.run(search, work, "probing"):
        explanation.retract(kept=())
        return False
    explanation.note("moves", f"{len(task.labels):,}, as code that runs on each state")
    explanation.note("probing", "a short IDA* was enough, so nothing else was derived")
    progress.run_to_end(search)
    progress.is_proved, progress.endless_loop = True, endless_loop_met_by(moves)
    return True
