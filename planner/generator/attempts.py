"""Tries drafts until one passes the rules' checks and has a plan.

Effort is counted, never timed, so that a seed gives the same map on every machine.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from planner.generator.draft import Crowded, MapDraft
from planner.generator.output import DraftWriter
from planner.generator.recipe import EASIEST
from planner.generator.scrambling import has_known_plan
from planner.language.diagnostics import InputError
from planner.model.problem import Problem
from planner.search import Result, solve
from planner.system.limits import LimitReached

_MOST_DRAFTS = 30  # At each level of ease.
_CELLS_TRIED = 200_000  # Likewise.
_MISFITS = 8  # Drafts with no room, or too hard to search, after which the level of ease is given up.
_EXPANDED = 50_000
_EXPANDED_PER_CELL = 20
_BLIND, _BLIND_CELLS = 10_000, 150
_GLANCE = 2_000
_EASY_DRAFTS = 20  # After so many maps that are too easy, the hardest of them will do.


class Candidate(NamedTuple):
    draft: MapDraft
    problem: Problem


def first_fit(
    draft: Callable[[int], MapDraft], writer: DraftWriter, cells: int, solvable: bool, wanted: str
) -> Candidate:
    """`draft` makes a draft at a level of ease."""
    easy: list[tuple[float, Candidate]] = []
    failure: Crowded | InputError | None = None
    searched = 0
    for ease in range(EASIEST + 1):
        misfits = 0
        for _ in range(max(1, min(_MOST_DRAFTS, _CELLS_TRIED // cells))):
            if misfits == _MISFITS or len(easy) == _EASY_DRAFTS:
                break
            try:
                made = draft(ease)
                problem = writer.checked(made)
            except Crowded as crowded:
                failure, misfits = failure or crowded, misfits + 1
                continue
            except InputError as error:
                failure = failure if isinstance(failure, InputError) else error
                continue
            if not solvable:
                return Candidate(made, problem)
            result = None if has_known_plan(made, problem) else search(problem, "greedy", _EXPANDED)
            if result and result.moves is None:
                searched += 1
                misfits += 1 if result.status == "gave-up" else 0
            elif (cost := _cost_if_easy(problem, made.least_cost, result)) is None:
                return Candidate(made, problem)
            else:
                easy.append((cost, Candidate(made, problem)))
    if easy:
        return max(easy, key=lambda pair: pair[0])[1]
    raise _refusal(wanted, searched, failure)


def _cost_if_easy(problem: Problem, least: float, found: Result | None) -> float | None:
    """The optimum of a solvable map, if it is won at the start or a short search finds it below `least`."""
    if problem.interpreter.is_goal(problem.initial):
        return 0
    if not least:
        return None
    best = found if found and found.optimal else search(problem, "astar", _GLANCE)
    return best.cost if best.cost is not None and best.cost < least else None


def _refusal(wanted: str, searched: int, failure: Crowded | InputError | None) -> InputError:
    if searched:
        title = f"found no solvable {wanted}: no plan was found for any of {searched} drafts"
        hint = "ask for another size, or for less on the map; `--unchecked` skips the proof"
        return InputError(title, hint=hint)
    if isinstance(failure, InputError):
        title = f"the rules accept no {wanted} that was tried: {failure.diagnostic.title}"
        return failure.amended(title=title)
    title = f"there is no room for `{failure}` on a {wanted}"
    return InputError(title, hint="ask for a larger map, or for less on it")


def search(problem: Problem, algorithm: str, budget: int) -> Result:
    """A small map is first searched blind, which often ends before a heuristic could be derived."""
    cells = problem.rows * problem.columns
    blind = [("ucs", min(_BLIND, budget))] if cells <= _BLIND_CELLS else []
    spent = 0
    for name, most in (*blind, (algorithm, budget + _EXPANDED_PER_CELL * cells)):
        result = solve(problem, search=name, max_expanded=most)
        spent += result.expanded
        if result.limit in ("time", "memory"):
            # Going on to the next draft would make the map depend on the machine.
            raise LimitReached(result.limit)
        if not result.limit:
            break
    return replace(result, expanded=spent)
