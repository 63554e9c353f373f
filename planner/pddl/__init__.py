"""The PDDL back end: a problem for unified-planning, and files for any planner.

`lowering` turns the rules into transitions, `lifted` those into a domain, and `instance` a map into a problem.
"""

import warnings
from typing import Any, NamedTuple

from planner.model.problem import Problem
from planner.pddl.folder import DOMAIN, PROBLEM, ExportFolder
from planner.pddl.instance.costs import rounding_note
from planner.pddl.instance.translation import PddlInstance
from planner.pddl.writer import domain_text, problem_text
from planner.system.files import PathLike

__all__ = ["Export", "export", "to_unified_planning"]


class _ExportFields(NamedTuple):
    domain: str
    problem: str
    cost_scale: int
    rounding: float  # The largest share by which rounding changed a cost. It is 0 if they are exact.


class Export(_ExportFields):
    """The paths of the two files, and the factor by which their whole costs exceed the map's."""

    may_overflow = False  # Whether a long plan could cost 2^29. It is no field, since programs unpack those.


def to_unified_planning(problem: Problem) -> Any:
    """The problem as a `unified_planning.model.Problem`, with the same actions and costs as `export` writes."""
    translation = PddlInstance(problem)
    translation.require_faithful_costs()
    if rounding := translation.scale.rounding:
        warnings.warn(rounding_note(float(rounding)), stacklevel=2)
    from planner.pddl.unified import LibraryModel

    return LibraryModel(translation.task).problem


def export(problem: Problem, folder: PathLike, *, force: bool = False) -> Export:
    """Writes domain.pddl and problem.pddl in a folder: both, or neither. Only `force` replaces a user's own."""
    target = ExportFolder(folder, (DOMAIN, PROBLEM), force)
    translation = PddlInstance(problem)
    translation.require_faithful_costs()
    task, scale = translation.task, translation.scale
    target.write([(DOMAIN, domain_text(task.lifted)), (PROBLEM, problem_text(task, scale))])
    written = Export(target.path(DOMAIN), target.path(PROBLEM), scale.factor, float(scale.rounding))
    written.may_overflow = translation.may_overflow
    return written


def unified_plan(problem: Problem, moves: list[str]) -> Any:
    """A plan that reaches the goal, as a `SequentialPlan` for the problem that `to_unified_planning` gives."""
    from planner.pddl.plans import exported_steps
    from planner.pddl.unified import LibraryModel

    translation = PddlInstance(problem)
    return LibraryModel(translation.task).plan(exported_steps(translation, moves))
