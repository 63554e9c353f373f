"""Reads plans, and judges them on the interpreter."""

import os
from collections.abc import Iterable, Mapping, Set
from typing import Any

from planner.language.diagnostics import InputError
from planner.maps.text import clean_source
from planner.model.problem import Problem, require_problem
from planner.model.state import State
from planner.validation.judge import Verdict
from planner.validation.reader import PlanReader
from planner.validation.replay import Validation, graded
from planner.validation.sources import plan_sources

__all__ = ["Validation", "read_plan", "validate"]


def validate(
    problem: Problem,
    plan: str | bytes | os.PathLike[str] | Iterable[str | int | Iterable[int]] | None,
    *,
    as_game: bool = False,
    against_optimal: bool = False,
    start: State | None = None,
    notation: str | None = None,
) -> Validation:
    """Replays a plan: a list of labels or of cells, a text such as `"RRDD"`, or the `Path` of a file.

    It may also be a `SequentialPlan` of unified-planning, for the problem that `to_unified_planning` gives.
    With `as_game`, a move that does not apply wastes a turn. With `against_optimal`, the problem is solved
    too, and the outcome says how far the plan is from the best. `notation` settles an ambiguous plan.
    """
    require_problem(problem)
    if start is not None:
        problem.require_own(start)
    validation = _read(PlanReader(problem, as_game, start, notation), problem, plan).validation
    if not against_optimal and validation.code != "no-plan":
        return validation
    from planner.search import solve

    return graded(problem, validation, solve(problem, start=start))


def read_plan(plan: Any, problem: Problem, notation: str | None = None) -> list[str]:
    """The moves that a command's argument gives. They may be wrong, but they could be read."""
    reader = PlanReader(problem, notation=notation)
    verdict = (
        reader.read(*plan_sources(plan, problem)) if isinstance(plan, str) else _read(reader, problem, plan)
    )
    moves, validation, *_ = verdict
    if validation.status == "unreadable":
        raise InputError(f"cannot read the plan: {validation.reason}", validation._place)
    return moves


def _read(reader: PlanReader, problem: Problem, plan: Any) -> Verdict:
    if isinstance(plan, str | bytes):
        return reader.read(clean_source(plan, "<plan>"))
    if isinstance(plan, os.PathLike):
        return reader.read(*plan_sources(plan, problem))
    if type(plan).__name__ == "SequentialPlan":  # Importing its library would take over a second.
        steps = (" ".join(map(str, (step.action.name, *step.actual_parameters))) for step in plan.actions)
        return reader.read(clean_source("".join(f"({step})\n" for step in steps), "<plan>"))
    items = list(plan) if isinstance(plan, Iterable) and not isinstance(plan, Mapping | Set) else None
    if items is not None and (verdict := reader.read_items(items)):
        return verdict
    hint = "pass a result's `moves`; it has none if no plan was found"
    raise InputError("a plan is a list of move labels or of cells, a text or a path", hint=hint)
