"""Hill climbing with random restarts, towards a map whose optimum meets a target.

Drawing maps until one fits would rarely reach a cost far from the usual one. Effort is counted, never timed.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from planner.design.level_graph import LevelGraph, config_for
from planner.design.mutants import Mutant, Outcome, optimum_of
from planner.generator.attempts import Candidate
from planner.generator.draft import Crowded
from planner.generator.edits import varied, without
from planner.generator.output import DraftWriter
from planner.generator.recipe import Ingredient
from planner.generator.targets import Target
from planner.language.diagnostics import InputError, counted, listed
from planner.model.problem import Problem

_FRESH_STARTS = 6  # The best of these is the first to be improved.
_PATIENCE = 120  # Edits that gain nothing, after which the climb starts afresh.
_MOST_MAPS, _FEWEST_MAPS = 800, 24
_MOST_AIMING = 200  # Maps that are tried for a cost in the band, once one meets the target.
_EFFORT = 4_000_000  # States expanded, in all.
_EFFORT_PER_CELL = 20  # What setting a search up is counted as.
_EXPANDED = 300_000


class _Score(NamedTuple):
    """Lower is better. With the first two at 0, a map meets the target."""

    gap: float
    idle: int = 0
    gap_to_band: float = 0


class _Scored(NamedTuple):
    """`idle` is what should matter, but makes no difference."""

    score: _Score
    candidate: Candidate
    moves: list[str]
    idle: tuple[Ingredient | Mutant, ...] = ()


class _Judge:
    def __init__(self, writer: DraftWriter, target: Target, band: Target) -> None:
        self._writer, self._target, self._band = writer, target, band
        self.tried = self.effort = self._first_fit = 0
        self.costs: list[float] = []

    @property
    def is_spent(self) -> bool:
        if self._first_fit and self.tried >= self._first_fit + _MOST_AIMING:
            return True
        if self.tried < _FEWEST_MAPS:
            return False
        return self.tried >= _MOST_MAPS or self.effort >= _EFFORT or self._is_out_of_reach

    @property
    def _is_out_of_reach(self) -> bool:
        """Climbs slow down, so even twice the pace so far is a generous guess at the highest cost to come."""
        highest = max(self.costs, default=0)
        return highest > 0 and self._target.low > 2 * highest * _MOST_MAPS / self.tried

    def scored(self, candidate: Candidate) -> _Scored:
        self.tried += 1
        problem, target = candidate.problem, self._target
        best = self._paid(optimum_of(problem, _EXPANDED), problem)
        if best.cost is None or not (best.moves or target.high == 0):
            return _Scored(_Score(math.inf), candidate, [])
        self.costs.append(best.cost)
        gap = target.gap(best.cost)
        idle = tuple(item for item in target.matters if gap or not self._matters(candidate, item, best.cost))
        if not (gap or idle):
            self._first_fit = self._first_fit or self.tried
        return _Scored(_Score(gap, len(idle), self._band.gap(best.cost)), candidate, best.moves or [], idle)

    def edited(self, current: _Scored) -> _Scored:
        idle = [item for item in current.idle if isinstance(item, Ingredient) and not current.score.gap]
        try:
            draft = varied(current.candidate, current.moves, idle)
            return self.scored(Candidate(draft, self._writer.checked(draft)))
        except (Crowded, InputError):
            self.tried += 1
            return current._replace(score=_Score(math.inf))

    def _matters(self, candidate: Candidate, item: Ingredient | Mutant, cost: float) -> bool:
        """A map without an ingredient is judged as a mutant of the rules is."""
        draft, problem = candidate
        if isinstance(item, Mutant):
            outcome = item.outcome(LevelGraph(problem, config_for(problem)), _EXPANDED)
        else:
            try:
                outcome = optimum_of(self._writer.read_back(without(draft, item)), _EXPANDED)
            except InputError:
                return True  # The rules allow no map without it.
        return bool(self._paid(outcome, problem).differs_from(cost))

    def _paid(self, outcome: Outcome, problem: Problem) -> Outcome:
        self.effort += outcome.effort + _EFFORT_PER_CELL * problem.rows * problem.columns
        return outcome


def climb(
    fresh: Callable[[], Candidate], writer: DraftWriter, target: Target, band: Target, wanted: str
) -> Problem:
    """`fresh` draws a solvable map. The cost is as near to `band` as the effort allows."""
    judge = _Judge(writer, target, band)
    current = closest = judge.scored(fresh())
    starts, stalls = 1, 0
    while any(closest.score) and not judge.is_spent:
        if stalls == _PATIENCE or current.score.gap == math.inf:
            current, starts, stalls = judge.scored(fresh()), 1, 0
        else:
            other = judge.scored(fresh()) if starts < _FRESH_STARTS else judge.edited(current)
            starts, stalls = starts + 1, 0 if other.score < current.score else stalls + 1
            current = other if other.score <= current.score else current  # Ties move on, to cross plateaus.
        closest = min(closest, current, key=lambda scored: scored.score)
    if closest.score.gap or closest.score.idle:
        raise _refusal(judge, target, closest, wanted)
    return closest.candidate.problem


def _refusal(judge: _Judge, target: Target, closest: _Scored, wanted: str) -> InputError:
    tried = f"the {counted(judge.tried, 'map')} that were tried"
    if not judge.costs:
        title = f"found no {wanted} with a known optimum: none could be proved for {tried}"
        return InputError(title, hint="ask for a smaller map, or for less on it")
    costing = f" whose optimal cost is {target.cost_text()}" if target.bounds_cost else ""
    if closest.score.gap:
        title = f"found no {wanted}{costing}: {tried} cost from {min(judge.costs):.10g} to {max(judge.costs):.10g}"
        return InputError(title, hint="ask for another range, size or amount")
    names = listed(
        [item.name if isinstance(item, Ingredient) else f"line:{item.line}" for item in closest.idle], "and"
    )
    title = f"found no {wanted}{costing} on which the optimum changes without {names}, among {tried}"
    return InputError(title, hint="ask for more of it with `--amount`, if it can affect the cost at all")
