"""Reads plans, and judges them on the interpreter."""

import os
from collections.abc import Iterable, Mapping, Set

from planner.language.diagnostics import InputError
from planner.maps.text import clean_source
from planner.model.problem import Problem, require_problem
from planner.model.state import State
from planner.validation.plans import Plan, Spelling, read_plan
from planner.validation.replay import Validation, graded, replay

__all__ = ["Validation", "read_plan", "validate"]


def validate(
    problem: Problem,
    plan: str | bytes | os.PathLike[str] | Iterable[str] | None,
    *,
    as_game: bool = False,
    against_optimal: bool = False,
    start: State | None = None,
) -> Validation:
    """Replays a plan: a list of labels, a text such as `"RRDD"`, or the `Path` of a file.

    With `as_game`, a move that does not apply wastes a turn. With `against_optimal`, the problem is solved
    too, and the outcome says how far the plan is from the best.
    """
    require_problem(problem)
    if start is not None:
        problem.require_own(start)
    validation = replay(problem, _moves(problem, plan), as_game=as_game, start=start)
    if not against_optimal:
        return validation
    from planner.search import solve

    return graded(problem, validation, solve(problem, start=start))


def _moves(problem: Problem, plan: str | bytes | os.PathLike[str] | Iterable[str] | None) -> list[str]:
    if isinstance(plan, str | bytes):
        return Plan(clean_source(plan, "<plan>"), problem.domain).moves
    if isinstance(plan, os.PathLike):
        return read_plan(plan, problem.domain)
    if plan is None:
        raise InputError("there is no plan to validate", hint="a result that found no plan has no `moves`")
    moves = list(plan) if isinstance(plan, Iterable) and not isinstance(plan, Mapping | Set) else None
    if moves is None or not all(isinstance(move, str) for move in moves):
        hint = "pass the result's `moves`" if hasattr(plan, "moves") else ""
        raise InputError("a plan is a list of move labels, a text or a path", hint=hint)
    return list(map(Spelling(problem.domain).label, moves))
