"""Tries drafts until one passes the rules' checks and has a plan.

Effort is counted, never timed, so that a seed gives the same map on every machine.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from planner.generator.draft import Crowded, Draft
from planner.generator.recipe import EASIEST
from planner.generator.writing import Writer
from planner.language.diagnostics import InputError
from planner.limits import LimitReached
from planner.model.problem import Problem
from planner.search import Result, solve

_MOST_DRAFTS = 30  # At each level of ease.
_CELLS_TRIED = 200_000  # Likewise.
_MISFITS = 8  # Drafts with no room, or too hard to search, after which the level of ease is given up.
_EXPANDED = 50_000
_EXPANDED_PER_CELL = 20
_BLIND, _BLIND_CELLS = 10_000, 150
_IDLE_DRAFTS = 20  # After so many maps that are won before the first move, one of them will do.


class Candidate(NamedTuple):
    draft: Draft
    problem: Problem


def first_fit(
    draft: Callable[[int], Draft], writer: Writer, cells: int, solvable: bool, wanted: str
) -> Candidate:
    """`draft` makes a draft at a level of ease."""
    idle: list[Candidate] = []
    failure: Crowded | InputError | None = None
    searched = 0
    for ease in range(EASIEST + 1):
        misfits = 0
        for _ in range(max(1, min(_MOST_DRAFTS, _CELLS_TRIED // cells))):
            if misfits == _MISFITS or len(idle) == _IDLE_DRAFTS:
                break
            try:
                made = draft(ease)
            except Crowded as crowded:
                failure, misfits = failure or crowded, misfits + 1
                continue
            try:
                problem = writer.read_back(made)
            except InputError as error:
                failure = failure if isinstance(failure, InputError) else error
                continue
            if not solvable or (result := search(problem, "greedy", _EXPANDED)).length:
                return Candidate(made, problem)
            searched += 1
            misfits += result.status == "gave-up"
            idle += [Candidate(made, problem)] * (result.length == 0)
    if idle:
        return idle[0]
    raise _refusal(wanted, searched, failure)


def _refusal(wanted: str, searched: int, failure: Crowded | InputError | None) -> InputError:
    if searched:
        title = f"found no solvable {wanted}: no plan was found for any of {searched} drafts"
        return InputError(
            title, hint="ask for another size, or for less on the map; `--unchecked` skips the proof"
        )
    if isinstance(failure, InputError):
        title = f"the rules accept no {wanted} that was tried: {failure.diagnostic.title}"
        return InputError(*failure.diagnostic._replace(title=title))
    return InputError(
        f"there is no room for `{failure}` on a {wanted}", hint="ask for a larger map, or for less on it"
    )


def search(problem: Problem, algorithm: str, budget: int) -> Result:
    """A small map is first searched blind, which often ends before a heuristic could be derived."""
    cells = problem.rows * problem.columns
    tries = [("ucs", _BLIND)] * (cells <= _BLIND_CELLS) + [(algorithm, budget + _EXPANDED_PER_CELL * cells)]
    spent = 0
    for name, most in tries:
        result = solve(problem, search=name, max_expanded=most)
        spent += result.expanded
        if result.limit in ("time", "memory"):
            # Going on to the next draft would make the map depend on the machine.
            raise LimitReached(result.limit)
        if not result.limit:
            break
    return replace(result, expanded=spent)
