"""Writes one problem, or a benchmark set, as PDDL."""

import os
from typing import Any

from planner import pddl
from planner.api.benchmark_sets import ExportedSet, export_set
from planner.api.maps import Maps, ShowProgress
from planner.language.diagnostics import InputError
from planner.loading.inputs import find_maps, levels_in, path_list
from planner.model.problem import Problem
from planner.system.files import PathLike
from planner.system.limits import require_positive

SEARCH_SECONDS = 60.0


def export(
    problem: Maps,
    folder: PathLike,
    *,
    solve: bool = False,
    search_time: float | None = None,
    force: bool = False,
    progress: ShowProgress | None = None,
    **reading: Any,
) -> pddl.Export | ExportedSet:
    """A problem or one map's file gives two files. Several paths, a folder or a collection give a benchmark set.

    With `solve`, it is always a set, with each optimum that is proved within `search_time` seconds, and its plan.
    """
    require_positive(search_time=search_time)
    if search_time and not solve:
        raise InputError("`--search-time` goes with `--solve`")
    if isinstance(problem, Problem):
        if solve or reading:
            raise InputError(
                f"`{next(iter(reading), 'solve')}` goes with paths, and not with a loaded problem"
            )
        return pddl.export(problem, folder, force=force)
    paths = path_list(problem)
    levels = [level for file in find_maps(paths).files for level in levels_in(file, reading)]
    if len(levels) == len(paths) == 1 and not (solve or os.path.isdir(paths[0])):
        return pddl.export(levels[0].problem(), folder, force=force)

    return export_set(
        levels, paths, folder, force, search_time or SEARCH_SECONDS if solve else None, progress
    )
