"""The informed searches as the textbooks have them: one heuristic, single moves, and no pruning."""

from copy import copy
from typing import NamedTuple

from planner.control._meter import Meter
from planner.grounding.task import GroundTask
from planner.grounding.translation import Translation
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._iterative_deepening import IterativeDeepening
from planner.search.heuristics._heuristic import GoalAware, Heuristic, Max, Sum
from planner.search.heuristics._user import UserHeuristic
from planner.search.heuristics.grid_distance import grid_distances
from planner.search.heuristics.user import fitted, read_heuristic
from planner.search.progress import Progress
from planner.search.result import HeuristicFunction
from planner.successors._generator import SuccessorGenerator
from planner.successors._scaled_costs import ScaledCosts
from planner.successors.single_moves import endless_loop_met_by, single_moves
from planner.system.limits import LimitReached


class ChosenHeuristic(NamedTuple):
    heuristic: Heuristic
    moves: SuccessorGenerator
    successors: SuccessorGenerator  # The same moves, with their costs in the heuristic's unit.
    unit: int  # What a cost of 1 is held as.
    remark: str | None = None

    @property
    def is_trusted(self) -> bool:
        """The planner's own heuristics are admissible by construction."""
        return not isinstance(self.heuristic, UserHeuristic)

    @property
    def note(self) -> str | None:
        if isinstance(self.heuristic, UserHeuristic) and self.heuristic.was_negative:
            return "the heuristic was negative in some states, and counted as 0 there"
        return self.remark


def chosen(
    heuristic: str | HeuristicFunction, translation: Translation, progress: Progress
) -> ChosenHeuristic:
    task = translation.task
    moves, cost_unit = single_moves(task, progress.meter), task.cost_unit
    if heuristic == "auto":
        return ChosenHeuristic(_derived(translation, moves, progress), moves, moves, cost_unit)
    if heuristic == "zero":
        return ChosenHeuristic(Heuristic(), moves, moves, cost_unit)
    if heuristic == "distance":
        distance = _distance(task, progress.meter)
        remark = None if distance else "the goal names no place for anything that moves, so `distance` is 0"
        return ChosenHeuristic(distance or Heuristic(), moves, moves, cost_unit, remark)
    with progress.explanation.limits.enforced():  # Loading a file runs it.
        users, unit = fitted(
            read_heuristic(translation.problem.domain, heuristic), translation, progress.meter
        )
    return ChosenHeuristic(users, moves, moves if unit == cost_unit else ScaledCosts(moves, unit), unit)


def textbook_search(
    name: str, weight: float, choice: ChosenHeuristic, task: GroundTask, progress: Progress
) -> None:
    """Nothing is concluded from a user's estimates. They only set the order, so a search that ends with no plan
    has met every state.
    """
    heuristic, successors, start = choice.heuristic, choice.successors, task.start
    if not choice.is_trusted and task.goal.is_possible:
        own = GoalAware(_distance(task, progress.meter) or Heuristic(), successors.goal, task.least_cost)
        progress.learn(own.at(start) or 0)
    search: BestFirst | IterativeDeepening
    if name == "idastar":
        search = IterativeDeepening(successors, heuristic, start, progress.observer)
    else:
        factor = {"wastar": weight, "greedy": None}.get(name, 1)
        search = BestFirst(successors, heuristic, start, factor, progress.observer)
    progress.run_to_end(search, unit=int(choice.is_trusted))
    progress.is_proved = choice.is_trusted and name in ("astar", "idastar")
    progress.endless_loop = task.endless_loop or endless_loop_met_by(choice.moves)


def _derived(translation: Translation, moves: SuccessorGenerator, progress: Progress) -> Heuristic:
    """The heuristic that the default search ends with. That search is neither observed nor counted."""
    from planner.search.schedule.informed import InformedSearch

    aside = copy(progress)
    aside.observer = None
    search = InformedSearch("astar", 1, translation, moves, aside)
    try:
        if translation.task.goal.is_possible:
            search.run()
    except LimitReached as reached:
        if reached.limit != "expanded":
            raise
    return search.heuristic


def _distance(task: GroundTask, meter: Meter) -> Heuristic | None:
    """The movers' distances add up if each is moved only by its own moves. Otherwise the greatest counts."""
    distances = grid_distances(task)
    if len(distances) < 2:
        return distances[0] if distances else None
    writers = task.abstraction.index(meter)[2]
    are_apart = not any(writers[mover].size for mover in task.abstraction.strides)
    return Sum(distances) if are_apart else Max(distances)
