"""Offers better and better guidance, in step with the work that the search has already taken."""

from functools import partial
from typing import NamedTuple

from planner.search.containers._vectors import OverBudget
from planner.search.explanation import Explanation
from planner.search.heuristics._heuristic import Heuristic, Max
from planner.search.heuristics.counter_landmarks import CounterLandmarks
from planner.search.heuristics.grid_distance import geometry
from planner.search.heuristics.matching import Tokens, find_tokens, joint_bounds
from planner.search.heuristics.projection import PatternGenerator
from planner.search.heuristics.tour import MOST_FACTS, TourBuilder
from planner.search.successors import movers as stops
from planner.search.successors._generator import SuccessorGenerator
from planner.search.successors._macro_moves import MacroMoves
from planner.search.translate._goal import Goal
from planner.search.translate.task import GroundTask

_STRUCTURE_SHARE = 4
_SIDE_SHARE = 32  # Beside a tour, projections get this fraction of the budget.
_MOST_PROJECTION_WORK = 200_000_000
_NAMED_KINDS = 3


class Guide(NamedTuple):
    space: SuccessorGenerator
    bound: Heuristic
    structured: bool = False  # Whether the bound is a tour or a matching, which count what is left to do.
    matched: bool = False  # Whether it is a matching.


class Schedule:
    """The first rung keeps to single moves, so that a small map gets the A* of the textbooks."""

    def __init__(self, task: GroundTask, goal: Goal, start: bytes, journal: Explanation) -> None:
        self.task, self.goal, self.start, self.journal = task, goal, start, journal
        self.guide = Guide(task.moves(goal), geometry(task, goal))
        self.pending = False  # Whether a tour or a matching is still being built.
        self._patterns = PatternGenerator(task, goal, start)
        self._structure: list[Heuristic] = []
        self._supplies: CounterLandmarks | None = None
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
        self._supplies = supplies = self._supplies or CounterLandmarks(task, goal, self.start)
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
        if walking and not isinstance(self.guide.space, MacroMoves):
            with journal.timing("stops"):
                poses = stops.poses(task, goal, journal)
            if poses:
                self.guide = self.guide._replace(space=MacroMoves(poses, goal))
                self._tours = tours(partial(MacroMoves, poses)) if touring else None
        if touring:
            self._tours = self._tours or tours(task.moves)
            self._build_tour(self._tours, supplies)
        self.guide = Guide(self.guide.space, Max(self._structure), structured=True, matched=not touring)
        self._settled = walking

    def _build_tour(self, builder: TourBuilder, supplies: CounterLandmarks) -> None:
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
                self.guide = self.guide._replace(bound=Max([*self._structure, patterns.best]))
                self.journal.note("projection", str(patterns))
