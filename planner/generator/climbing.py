"""Hill climbing with random restarts, towards a map whose optimum meets a target.

Drawing maps until one fits would rarely reach a cost far from the usual one. Effort is counted, never timed.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from planner.generator.attempts import Candidate, search
from planner.generator.draft import Crowded, MapDraft
from planner.generator.edits import varied, without
from planner.generator.output import DraftWriter
from planner.generator.recipe import Ingredient
from planner.generator.targets import Target
from planner.language.diagnostics import InputError, counted, listed
from planner.model.problem import Problem
from planner.search import Result

_FRESH_STARTS = 6  # The best of these is the first to be improved.
_PATIENCE = 120  # Edits that gain nothing, after which the climb starts afresh.
_MOST_MAPS, _FEWEST_MAPS = 800, 24
_EFFORT = 4_000_000  # States expanded, in all.
_EFFORT_PER_CELL = 20  # What setting a search up is counted as.
_EXPANDED = 300_000


class _Scored(NamedTuple):
    """Lower is better, and (0, 0) meets the target. `idle` are the ingredients that make no difference."""

    score: tuple[float, int]
    candidate: Candidate
    moves: list[str]
    idle: tuple[Ingredient, ...] = ()


class _Judge:
    def __init__(self, writer: DraftWriter, target: Target) -> None:
        self._writer, self._target = writer, target
        self.tried = self.effort = 0
        self.costs: list[float] = []

    @property
    def is_spent(self) -> bool:
        return self.tried >= _MOST_MAPS or (self.effort >= _EFFORT and self.tried >= _FEWEST_MAPS)

    def scored(self, candidate: Candidate) -> _Scored:
        self.tried += 1
        best, target = self._solved(candidate.problem), self._target
        if not best.optimal or best.cost is None or not (best.moves or target.high == 0):
            return _Scored((math.inf, 0), candidate, [])
        self.costs.append(best.cost)
        gap = target.gap(best.cost)
        idle = tuple(item for item in target.matters if gap or not self._matters(candidate.draft, item, best))
        return _Scored((gap, len(idle)), candidate, best.moves or [], idle)

    def edited(self, current: _Scored) -> _Scored:
        try:
            draft = varied(current.candidate, current.moves, () if current.score[0] else current.idle)
            return self.scored(Candidate(draft, self._writer.checked(draft)))
        except (Crowded, InputError):
            self.tried += 1
            return current._replace(score=(math.inf, 0))

    def _matters(self, draft: MapDraft, item: Ingredient, best: Result) -> bool:
        try:
            other = self._solved(self._writer.read_back(without(draft, item)))
        except InputError:
            return True  # The rules allow no map without it.
        return other.status == "unsolvable" or (other.optimal and other.cost != best.cost)

    def _solved(self, problem: Problem) -> Result:
        result = search(problem, "astar", _EXPANDED)
        self.effort += result.expanded + _EFFORT_PER_CELL * problem.rows * problem.columns
        return result


def climb(fresh: Callable[[], Candidate], writer: DraftWriter, target: Target, wanted: str) -> Problem:
    """`fresh` draws a solvable map."""
    judge = _Judge(writer, target)
    current = closest = judge.scored(fresh())
    starts, stalls = 1, 0
    while current.score != (0, 0):
        if judge.is_spent:
            raise _refusal(judge, target, closest, wanted)
        if stalls == _PATIENCE or current.score[0] == math.inf:
            current, starts, stalls = judge.scored(fresh()), 1, 0
        else:
            other = judge.scored(fresh()) if starts < _FRESH_STARTS else judge.edited(current)
            starts, stalls = starts + 1, 0 if other.score < current.score else stalls + 1
            current = other if other.score <= current.score else current  # Ties move on, to cross plateaus.
        closest = min(closest, current, key=lambda scored: scored.score)
    return current.candidate.problem


def _refusal(judge: _Judge, target: Target, closest: _Scored, wanted: str) -> InputError:
    tried = f"the {counted(judge.tried, 'map')} that were tried"
    if not judge.costs:
        title = f"found no {wanted} with a known optimum: none could be proved for {tried}"
        return InputError(title, hint="ask for a smaller map, or for less on it")
    costing = f" whose optimal cost is {target.cost_text()}" if target.bounds_cost else ""
    if closest.score[0]:
        title = f"found no {wanted}{costing}: {tried} cost from {min(judge.costs):.10g} to {max(judge.costs):.10g}"
        return InputError(title, hint="ask for another range, size or amount")
    names = listed([item.name for item in closest.idle], "and")
    title = f"found no {wanted}{costing} on which the optimum changes without {names}, among {tried}"
    return InputError(title, hint="ask for more of it with `--amount`, if it can affect the cost at all")
