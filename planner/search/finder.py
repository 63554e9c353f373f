"""Looks for some plan, and then for better ones, while the proof is under way."""

from planner.limits import LimitReached
from planner.search._core.best_first import BestFirst
from planner.search._core.narrow import Narrow
from planner.search._core.variables import Layout
from planner.search.bounds.ladder import Guide
from planner.search.bounds.patterns import groups_of
from planner.search.progress import Progress
from planner.search.task import Task

_MOST_ATTEMPTS = 12
_MOST_RARE = 16


class Finder:
    """A bound that counts what is left to do is followed greedily, less so at each attempt. A projection
    cannot tell most states apart, so there the search is kept narrow instead, and widened at each attempt.
    """

    def __init__(self, task: Task, start: bytes, progress: Progress) -> None:
        self.task, self.start, self.progress = task, start, progress
        self.cost: int | None = None  # Of the best plan so far, or more.
        self._attempts = 0
        self._search: BestFirst | None = None
        self._guide: Guide | None = None

    def work(self, guide: Guide, work: int) -> None:
        meter = self.task.meter
        end = meter.work + work
        if guide.structured and self._guide is not guide:
            self._search = None
        while meter.work < end and self._attempts < _MOST_ATTEMPTS:
            search = self._search = self._search or self._attempt(guide)
            try:
                if not self.progress.run(search, end - meter.work, "finder"):
                    return
            except LimitReached:
                self._search = None
                raise
            if search.found >= 0:
                self.progress.plan, self.cost = search.plan(search.found), search.cost(search.found)
                cost = self.task.problem.cost_value(self.cost)
                self.progress.journal.note("finder", f"a plan of cost {cost}, kept in case of a limit")
            self._search, self._attempts = None, self._attempts + 1

    def _attempt(self, guide: Guide) -> BestFirst:
        self._guide = guide
        if guide.structured:
            weight = 1 + 6 / 3**self._attempts if self._attempts else None
            search = BestFirst(guide.space, guide.bound, self.start, weight)
        else:
            outline = Layout(self.task.variables, self._outline())
            search = Narrow(guide.space, guide.bound, self.start, 1, outline, 2 ** max(0, self._attempts - 1))
        if self.cost is not None:
            search.cutoff = self.cost
        return search

    def _outline(self) -> set[int]:
        """The scalars; after the first attempt, also the rare kinds of cell, which tell what has been used up."""
        outline = set(self.task.scalars)
        for group in groups_of(self.task, self.start) if self._attempts else ():
            if len(outline) + len(group) <= len(self.task.scalars) + _MOST_RARE:
                outline.update(group)
        return outline
