"""The PDDL back end: a problem for unified-planning, and files for any planner.

`lowering` turns the rules into transitions, `lifted` those into a domain, and `instance` a map into a problem.
"""

import os
from typing import Any, NamedTuple

from planner.model.problem import Problem
from planner.pddl.instance.translation import Translation
from planner.system.files import PathLike, write_files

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


def export(problem: Problem, folder: PathLike) -> Export:
    """Writes domain.pddl and problem.pddl in a folder: both, or neither."""
    return write_translation(Translation(problem), folder)


def write_translation(translation: Translation, folder: PathLike) -> Export:
    from planner.pddl.writer import domain_text, problem_text  # Only now, so that a refusal is quick.

    task, scale = translation.task, translation.scale.factor
    written = Export(os.path.join(folder, "domain.pddl"), os.path.join(folder, "problem.pddl"), scale)
    write_files({written.domain: domain_text(task.lifted), written.problem: problem_text(task, scale)})
    return written
