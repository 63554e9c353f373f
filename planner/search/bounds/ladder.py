"""Offers better and better guidance, in step with the work that the search has already taken."""

from functools import partial
from typing import NamedTuple

from planner.search._core.bounds import Bound, Greatest
from planner.search._core.buffers import OverBudget
from planner.search._core.goal import Goal
from planner.search._core.spaces import Space
from planner.search._core.walks import Walks
from planner.search.bounds import stops
from planner.search.bounds.geometry import geometry
from planner.search.bounds.patterns import Patterns
from planner.search.bounds.supplies import Supplies
from planner.search.bounds.tokens import Tokens, find_tokens, joint_bounds
from planner.search.bounds.tours import MOST_FACTS, TourBuilder
from planner.search.journal import Journal
from planner.search.task import Task

_STRUCTURE_SHARE = 4
_SIDE_SHARE = 32  # Beside a tour, projections get this fraction of the budget.
_MOST_PROJECTION_WORK = 200_000_000
_NAMED_KINDS = 3


class Guide(NamedTuple):
    space: Space
    bound: Bound
    structured: bool = False  # Whether the bound is a tour or a matching, which count what is left to do.
    matched: bool = False  # Whether it is a matching.


class Ladder:
    """The first rung keeps to single moves, so that a small map gets the A* of the textbooks."""

    def __init__(self, task: Task, goal: Goal, start: bytes, journal: Journal) -> None:
        self.task, self.goal, self.start, self.journal = task, goal, start, journal
        self.guide = Guide(task.moves(goal), geometry(task, goal))
        self.pending = False  # Whether a tour or a matching is still being built.
        self._patterns = Patterns(task, goal, start)
        self._structure: list[Bound] = []
        self._supplies: Supplies | None = None
        self._tokens: list[Tokens] | None = None
        self._tours: TourBuilder | None = None
        self._settled = not task.exact  # Whether the search for structure is over.
        self._rung = 0

    def climb(self, budget: int) -> bool:
        """Spends up to a few times `budget`. Returns whether `guide` has changed."""
        if self.task.is_route:
            return False
        before, self._rung = self.guide, self._rung + 1
        if not self._settled:
            self.task.meter.allow(_STRUCTURE_SHARE * budget if self._rung > 1 else budget)
            try:
                self._seek_structure(walking=self._rung > 1)
                self.pending = False
            except OverBudget:
                self.pending = True
            finally:
                self.task.meter.allow(None)
        if self._tokens:
            with self.journal.timing("matching"):
                for tokens in self._tokens:
                    tokens.sharpen(budget // len(self._tokens))
            more = [f"and {len(self._tokens) - _NAMED_KINDS} more"] * (len(self._tokens) > _NAMED_KINDS)
            self.journal.note("matching", "; ".join([*map(str, self._tokens[:_NAMED_KINDS]), *more]))
        elif not self.pending:
            with self.journal.timing("projection"):
                self._project(
                    min(budget // _SIDE_SHARE if self._structure else budget, _MOST_PROJECTION_WORK)
                )
        return self.guide is not before

    def _seek_structure(self, walking: bool) -> None:
        task, goal, journal = self.task, self.goal, self.journal
        passing = stops.short_lived(task)
        self._supplies = supplies = self._supplies or Supplies(task, goal, self.start)
        facts = [variable for variable in supplies.goal.facts if variable and variable not in passing]
        if self._tokens is None and any(task.declaration(variable) in task.fields for variable in facts):
            with journal.timing("matching"):
                self._tokens = list(find_tokens(task, goal, task.layout.unpack(self.start)))
            self._structure = joint_bounds(self._tokens)
        touring = 2 <= len(facts) <= MOST_FACTS and not self._tokens
        if not touring and not self._tokens:
            self._settled = True
            return
        tours = partial(TourBuilder, task, supplies.goal, self.start, passing, forgotten=supplies.counters)
        if walking and not isinstance(self.guide.space, Walks):
            with journal.timing("stops"):
                poses = stops.poses(task, goal, journal)
            if poses:
                self.guide = self.guide._replace(space=Walks(poses, goal))
                self._tours = tours(partial(Walks, poses)) if touring else None
        if touring:
            self._tours = self._tours or tours(task.moves)
            self._build_tour(self._tours, supplies)
        self.guide = Guide(self.guide.space, Greatest(self._structure), structured=True, matched=not touring)
        self._settled = walking

    def _build_tour(self, builder: TourBuilder, supplies: Supplies) -> None:
        with self.journal.timing("tour"):
            tour = builder.build()
            spanned = tour.try_tree(self.start)
        self._structure = [tour]
        counted = f" (for {self.task.names(supplies.counters)})" if supplies.counters else ""
        self.journal.note(
            "tour",
            f"{len(builder.sizes)} goal facts{counted}, from projections of {sum(builder.sizes):,} states in all"
            + "; with a spanning tree" * spanned,
        )

    def _project(self, budget: int) -> None:
        patterns = self._patterns
        if patterns.grow(budget) and patterns.best:
            old, new = self.guide.bound.at(self.start), patterns.best.at(self.start)
            # A new bound means starting the search again, so beside a structure it has to show its worth.
            if not self._structure or new is None or (old is not None and new > old):
                self.guide = self.guide._replace(bound=Greatest([*self._structure, patterns.best]))
                self.journal.note("projection", str(patterns))
