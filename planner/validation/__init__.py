"""Reads plans, and judges them on the interpreter."""

import os
from collections.abc import Iterable

from planner.language.diagnostics import InputError
from planner.maps.text import clean_source
from planner.model.problem import Problem
from planner.model.state import State
from planner.validation.plans import Plan, Spelling, open_plan, read_plan
from planner.validation.replay import Validation, graded, replay

__all__ = ["Plan", "Validation", "open_plan", "read_plan", "validate"]


def validate(
    problem: Problem,
    plan: str | os.PathLike[str] | Iterable[str] | None,
    *,
    as_game: bool = False,
    against_optimal: bool = False,
    start: State | None = None,
) -> Validation:
    """Replays a plan: a list of labels, a text such as `"RRDD"`, or the `Path` of a file.

    With `as_game`, a move that does not apply wastes a turn. With `against_optimal`, the problem is solved
    too, and the outcome says how far the plan is from the best.
    """
    if start is not None:
        problem.require_own(start)
    validation = replay(problem, _moves(problem, plan), as_game=as_game, start=start)
    if not against_optimal:
        return validation
    from planner.search import solve

    return graded(problem, validation, solve(problem, start=start))


def _moves(problem: Problem, plan: str | os.PathLike[str] | Iterable[str] | None) -> list[str]:
    if isinstance(plan, str):
        return Plan(clean_source(plan, "<plan>"), problem.domain).moves
    if isinstance(plan, os.PathLike):
        return read_plan(plan, problem.domain)
    if plan is None:
        raise InputError("there is no plan to validate", hint="a result that found no plan has no `moves`")
    moves = list(plan) if isinstance(plan, Iterable) else None
    if moves is None or not all(isinstance(move, str) for move in moves):
        raise InputError("a plan is a list of move labels, a text or a path")
    return list(map(Spelling(problem.domain).label, moves))
