"""Many problems of one domain as a benchmark set: one domain.pddl, a file for each problem, and an index."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from planner import search
from planner.api.maps import ShowProgress
from planner.language.diagnostics import InputError
from planner.loading.inputs import Level
from planner.pddl.folder import DOMAIN, INDEX, INDEX_COLUMNS, SOLVED_COLUMNS, ExportFolder
from planner.pddl.instance.translation import PddlInstance
from planner.pddl.plans import pddl_plan_text
from planner.pddl.strips import StripsDomain
from planner.pddl.writer import domain_text, problem_text
from planner.system.files import PathLike, unused_name
from planner.system.spreadsheets import csv_bytes


class ExportedSet(NamedTuple):
    """The paths of the files, and the rows of the index."""

    domain: str
    index_file: str
    problems: list[str]
    rows: list[dict[str, Any]]


def export_set(
    levels: Sequence[Level],
    paths: Sequence[str],
    folder: PathLike,
    force: bool,
    search_time: float | None,
    progress: ShowProgress | None,
) -> ExportedSet:
    """Writes all of the files or none. The levels were found under `paths`. With a `search_time`, each is solved."""
    folders = (path if os.path.isdir(path) else os.path.dirname(path) for path in map(os.path.abspath, paths))
    root, taken = os.path.commonpath(list(folders)), {DOMAIN}
    named = {_file_name(level, root, taken): level for level in levels}
    plans = {name: name.removesuffix(".pddl") + ".plan" for name in named if search_time}
    rows: list[dict[str, Any]] = []

    def contents() -> Iterator[tuple[str, str | bytes]]:
        shared = None
        for name, level in named.items():
            if progress:
                progress(f"{len(rows) + 1:,} of {len(named):,}: {name}")
            problem = level.problem()
            translation = PddlInstance(problem)
            translation.require_faithful_costs()
            if shared is None:
                shared = translation.task.lifted
                yield DOMAIN, domain_text(shared)
            _require_same(shared, translation.task.lifted, rows, level)
            scale = translation.scale
            yield name, problem_text(translation.task, scale)
            about = (problem.title, problem.domain.name, problem.rows, problem.columns)
            costs = scale.factor, translation.may_overflow, float(scale.rounding)
            rows.append(
                dict(zip(INDEX_COLUMNS, (name, level.file, level.number, *about, *costs), strict=True))
            )
            if search_time:
                result = search.solve(problem, time_limit=search_time)
                rows[-1] |= {"status": result.status, "optimal_cost": None, "plan": None}
                if result.optimal and result.moves is not None:
                    rows[-1] |= {"optimal_cost": result.cost, "plan": plans[name]}
                    yield plans[name], pddl_plan_text(problem, result.moves)
        yield INDEX, csv_bytes(SOLVED_COLUMNS if search_time else INDEX_COLUMNS, rows)

    target = ExportFolder(folder, (DOMAIN, INDEX, *named, *plans.values()), force)
    target.write(contents())
    return ExportedSet(target.path(DOMAIN), target.path(INDEX), list(map(target.path, named)), rows)


def _require_same(shared: StripsDomain, own: StripsDomain, rows: list[dict[str, Any]], level: Level) -> None:
    if own is not shared and _without_comments(own) != _without_comments(shared):
        hint = f"a set has one domain.pddl, and {rows[0]['file']} has the rules of {rows[0]['domain']}"
        title = f"this map has other rules, those of {level.levels.domain.name}"
        raise InputError(title, hint=hint, file=level.file)


def _without_comments(domain: StripsDomain) -> StripsDomain:
    """Comments give line numbers, which differ where the same rules stand in several files."""
    return domain._replace(schemas=tuple(schema._replace(comment=()) for schema in domain.schemas))


def _file_name(level: Level, root: str, taken: set[str]) -> str:
    """The map's own folders and name, with the level's number."""
    path = Path(os.path.relpath(level.file, root))
    parts = (re.sub(r"[^\w.-]+", "-", part).strip("-.")[:100] for part in (*path.parent.parts, path.stem))
    stem = "/".join(part or "problem" for part in parts)
    stem += f"-{level.number:03}" if level.shown_number else ""
    return unused_name(stem, ".pddl", taken)
