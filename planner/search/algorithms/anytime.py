"""Looks for some plan, and then for better ones, while the proof is under way."""

from planner.limits import LimitReached
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._novelty import NoveltySearch
from planner.search.containers._vectors import MOST_COST
from planner.search.heuristics._goal_count import GoalCount
from planner.search.heuristics.projection import groups_of
from planner.search.heuristics.schedule import Guide
from planner.search.progress import Progress
from planner.search.translate._goal import Goal
from planner.search.translate._variables import Layout
from planner.search.translate.task import GroundTask

_MOST_ATTEMPTS = 12
_MOST_RARE = 16


class AnytimeSearch:
    """A bound that counts what is left to do is followed greedily, less so at each attempt. A projection
    cannot tell most states apart, so there the search is kept narrow instead, and widened at each attempt.

    Until there is a plan, half of the work goes to heading for the nearest fact that is missing.
    """

    def __init__(self, task: GroundTask, goal: Goal, start: bytes, progress: Progress) -> None:
        self.task, self.goal, self.start, self.progress = task, goal, start, progress
        self.cost: int | None = None  # Of the best plan so far, or more.
        self._attempts = 0
        self._search: BestFirst | None = None
        self._nearest: BestFirst | None = None
        self._guide: Guide | None = None

    @property
    def _to_beat(self) -> int:
        """A plan too dear to add up exactly is worse than none."""
        return MOST_COST + 1 if self.cost is None else self.cost

    def work(self, guide: Guide, work: int) -> None:
        # Tokens that are simply taken to the nearest place end up in each other's way.
        spare = work // 2 if self.cost is None and not guide.matched else 0
        try:
            self._follow(guide, work - spare)
            if spare and self.cost is None:
                self._take_nearest(spare)
        except LimitReached:
            self._search = self._nearest = None
            raise

    def _take_nearest(self, work: int) -> None:
        task, facts = self.task, self.goal.options | self.goal.facts
        facts.pop(0, None)  # The cell to end on must not be worth staying on.
        if self._nearest is None and len(facts) > 1:
            shortfall = GoalCount(task.layout, facts, MOST_COST // len(facts), task.meter)
            self._nearest = BestFirst(task.moves(self.goal), shortfall, self.start)
        if self._nearest:
            self._run(self._nearest, work)

    def _follow(self, guide: Guide, work: int) -> None:
        meter = self.task.meter
        end = meter.work + work
        if guide.structured and self._guide is not guide:
            self._search = None
        while meter.work < end and self._attempts < _MOST_ATTEMPTS:
            self._search = self._search or self._attempt(guide)
            if not self._run(self._search, end - meter.work):
                return
            self._search, self._attempts = None, self._attempts + 1

    def _run(self, search: BestFirst, work: int) -> bool:
        """Returns whether the search is over, and keeps its plan if that is the best."""
        over = self.progress.run(search, work, "finder")
        if search.found >= 0 and search.cost(search.found) < self._to_beat:
            self.progress.plan, self.cost = search.plan(search.found), search.cost(search.found)
            self._nearest = None
            cost = self.task.problem.cost_value(self.cost)
            self.progress.journal.note("finder", f"a plan of cost {cost}, kept in case of a limit")
        return over

    def _attempt(self, guide: Guide) -> BestFirst:
        self._guide = guide
        if guide.structured:
            weight = 1 + 6 / 3**self._attempts if self._attempts else None
            search = BestFirst(guide.space, guide.bound, self.start, weight)
        else:
            outline = Layout(self.task.variables, self._outline())
            search = NoveltySearch(
                guide.space, guide.bound, self.start, 1, outline, 2 ** max(0, self._attempts - 1)
            )
        search.cutoff = self._to_beat
        return search

    def _outline(self) -> set[int]:
        """The scalars; after the first attempt, also the rare kinds of cell, which tell what has been used up."""
        outline = set(self.task.scalars)
        for group in groups_of(self.task, self.start) if self._attempts else ():
            if len(outline) + len(group) <= len(self.task.scalars) + _MOST_RARE:
                outline.update(group)
        return outline
