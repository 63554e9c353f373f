"""The PDDL back end: a problem for unified-planning, and files for any planner.

`lowering` turns the rules into transitions, `lifted` those into a domain, and `instance` a map into a problem.
"""

from typing import Any, NamedTuple

from planner.model.problem import Problem
from planner.pddl.folder import DOMAIN, PROBLEM, ExportFolder
from planner.pddl.instance.translation import Translation
from planner.system.files import PathLike

__all__ = ["Export", "export", "to_unified_planning"]


class Export(NamedTuple):
    """The paths of the two files, and the factor by which their whole costs exceed the map's."""

    domain: str
    problem: str
    cost_scale: int


def to_unified_planning(problem: Problem) -> Any:
    """The problem as a `unified_planning.model.Problem`, with the same actions and costs as `export` writes."""
    task = Translation(problem).task
    from planner.pddl.unified import Model

    return Model(task.lifted).add_map(task).problem


def export(problem: Problem, folder: PathLike, *, force: bool = False) -> Export:
    """Writes domain.pddl and problem.pddl in a folder: both, or neither. Only `force` replaces a user's own."""
    target = ExportFolder(folder, (DOMAIN, PROBLEM), force)
    return write_translation(Translation(problem), target)


def write_translation(translation: Translation, folder: ExportFolder) -> Export:
    from planner.pddl.writer import domain_text, problem_text  # Only now, so that a refusal is quick.

    task, scale = translation.task, translation.scale.factor
    folder.write([(DOMAIN, domain_text(task.lifted)), (PROBLEM, problem_text(task, scale))])
    return Export(folder.path(DOMAIN), folder.path(PROBLEM), scale)
