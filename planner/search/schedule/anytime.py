"""Looks for some plan, and then for better ones, while the proof is under way."""

from collections.abc import Callable

from planner.containers.costs import MAX_COST, shown
from planner.grounding._goal_test import WeightedSum
from planner.grounding.task import GroundTask
from planner.machine._variables import Layout
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._novelty import NoveltySearch, WidthSearch
from planner.search.algorithms._plateau import PlateauSearch
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics._potential import Potential
from planner.search.progress import Progress
from planner.successors._generator import SuccessorGenerator
from planner.system.limits import LimitReached

_TOPIC = "anytime search"


class AnytimeSearch:
    """A heuristic that counts what is left to do is followed greedily, less so at each attempt. The others cannot
    tell most states apart, so there a novelty search runs instead, and is widened at each attempt.

    Until there is a plan, half of the work goes to a width search, which heads for the nearest missing fact.
    """

    def __init__(
        self,
        task: GroundTask,
        single_moves: SuccessorGenerator,
        progress: Progress,
        is_real: Callable[[list[int]], bool] | None,
    ) -> None:
        self.is_real = is_real
        self.task, self.single_moves, self.progress = task, single_moves, progress
        self.cost: int | None = None  # Of the best plan so far, or more.
        self._attempts = 0
        self._search: BestFirst | None = None
        self._heuristic: Heuristic | None = None  # That this search follows.
        self._plateau: BestFirst | None = None
        self._plateau_bound: int | None = None  # For which it was last begun.
        self._nearest = self._by_goal_count() if progress.config.uses("width search") else None

    @property
    def heads_for_facts(self) -> bool:
        return self._nearest is not None

    @property
    def _to_beat(self) -> int:
        """A plan too dear to add up exactly is worse than none."""
        return MAX_COST + 1 if self.cost is None else self.cost

    def work(
        self, successors: SuccessorGenerator, heuristic: Heuristic, counts_goals: bool, work: int
    ) -> None:
        spare = work // 2 if self._nearest else 0
        if counts_goals and self._search and self._heuristic is not heuristic:
            self._search = None
        try:
            meter = self.progress.meter
            if counts_goals and self._search_plateau(successors, heuristic, work):
                return
            end = meter.work + work - spare
            while meter.work < end and self._attempts < self.progress.config.anytime_attempts:
                if self._search is None:
                    # A fork, so that the proof's evaluator does not depend on the work done here.
                    self._search = self._attempt(successors, heuristic.fork(meter), counts_goals)
                    self._heuristic = heuristic
                if not self._run(self._search, end - meter.work):
                    break
                self._search, self._attempts = None, self._attempts + 1
            if self._nearest and self._run(self._nearest, spare):
                self._nearest = None
        except LimitReached:
            self.forget_states()
            raise

    def forget_states(self) -> None:
        self._search = self._nearest = self._plateau = None

    def _search_plateau(self, successors: SuccessorGenerator, heuristic: Heuristic, work: int) -> bool:
        """While the bound has not risen above the start's estimate, that may be exact. Returns whether it was."""
        progress, start = self.progress, self.task.start
        bound = progress.lower_bound
        if bound != self._plateau_bound and progress.config.uses("plateau search"):
            self._plateau, self._plateau_bound, own = None, bound, heuristic.fork(progress.meter)
            if own.at(start) == bound:
                self._plateau = PlateauSearch(successors, own, start, bound, progress.observer)
        if self._plateau and self._run(self._plateau, work):
            self._plateau = None
        return self.cost == bound

    def _by_goal_count(self) -> BestFirst | None:
        task, goal = self.task, self.task.goal
        misses = {v: [min(1, shortfall) for shortfall in by_value] for v, by_value in goal.shortfalls.items()}
        for variable, indices in goal.facts.items():
            if task.diagrams.anchors != [variable]:  # The cell to end on must not be worth staying on.
                misses[variable] = [
                    value_index not in indices for value_index in range(task.variables.domain_size(variable))
                ]
        if len(misses) < 2:
            return None
        price = MAX_COST // len(misses)
        prices = {variable: [miss * price for miss in by_value] for variable, by_value in misses.items()}
        heuristic = Potential(WeightedSum(task.layout, prices), self.progress.meter)
        config, observer = self.progress.config, self.progress.observer
        handicap = int(config.novelty_handicap * price)
        return WidthSearch(
            self.single_moves, heuristic, task.start, handicap, config.most_novelty_facts, observer
        )

    def _run(self, search: BestFirst, work: int) -> bool:
        """Returns whether the search is over, and keeps its plan if that is the best."""
        over = self.progress.run(search, work, _TOPIC)
        if search.found >= 0 and (cost := search.node(search.found)[0]) < self._to_beat:
            plan = search.plan(search.found)
            if self.is_real and not self.is_real(plan):
                return over
            self.progress.plan, self.cost, self._nearest = plan, cost, None
            self.progress.explanation.note(
                _TOPIC, f"a plan of cost {shown(cost, self.task.cost_unit)}, kept in case of a limit"
            )
        return over

    def _attempt(self, successors: SuccessorGenerator, heuristic: Heuristic, counts_goals: bool) -> BestFirst:
        start, observer = self.task.start, self.progress.observer
        if counts_goals:
            weight = 1 + 6 / 3**self._attempts if self._attempts else None
            search = BestFirst(successors, heuristic, start, weight, observer)
        else:
            features, width = Layout(self.task.variables, self._features()), 2 ** max(0, self._attempts - 1)
            search = NoveltySearch(successors, heuristic, start, features, width, observer)
        search.cutoff = self._to_beat
        return search

    def _features(self) -> set[int]:
        """Movers and scalars. After the first attempt, also the rare kinds of cell, which tell what is used up."""
        task = self.task
        groups = task.groups()
        features = {anchor for anchor in task.diagrams.anchors if anchor is not None}
        features.update(group[0] for group in groups if task.is_scalar(group[0]))
        most = len(features) + self.progress.config.most_rare_features
        for group in groups if self._attempts else ():
            if len(features) + len(group) <= most:
                features.update(group)
        return features
