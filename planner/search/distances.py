"""The exact distance to the goal from every state that can be reached: the perfect heuristic."""

from collections.abc import Callable

from planner.control._meter import Meter
from planner.control.budget import within
from planner.control.config import DEFAULT_CONFIG
from planner.control.explanation import Explanation
from planner.grounding.translator import Translator
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.heuristics.patterns._projection import Projection
from planner.successors.single_moves import single_moves
from planner.system import limits


def goal_distances(problem: Problem, start: State, most_states: int) -> Callable[[State], int | None] | None:
    """None if there are more than about `most_states`.

    The function gives a cost in the domain's `cost_unit`, None at a dead end, and 0 for a state not reached.
    """
    meter = Meter(limits.current())
    translation = Translator(problem, start, meter, DEFAULT_CONFIG).translation(Explanation(limits.current()))
    task = translation.task
    work = most_states * 2 * (1 + len(task.labels))
    projection = within(meter, work, lambda: Projection(single_moves(task, meter), task.start))
    if projection is None:
        return None
    table = projection.heuristic(meter)

    def distance(state: State) -> int | None:
        try:
            return table.at(translation.pack(state))
        except ValueError:
            return 0

    return distance
