"""Many problems of one domain as a benchmark set: one domain.pddl, a file for each problem, and an index."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from planner.language.diagnostics import InputError
from planner.loading.inputs import Level
from planner.pddl.folder import DOMAIN, INDEX, INDEX_COLUMNS, ExportFolder
from planner.pddl.instance.translation import Translation
from planner.pddl.strips import StripsDomain
from planner.pddl.writer import domain_text, problem_text
from planner.system.files import PathLike
from planner.system.spreadsheets import csv_bytes


def export_set(levels: Iterable[Level], folder: PathLike, force: bool) -> list[dict[str, Any]]:
    """Writes all of the files or none, and returns the rows of the index."""
    taken = {DOMAIN}
    named = {_file_name(level, taken): level for level in levels}
    rows: list[dict[str, Any]] = []
    ExportFolder(folder, (DOMAIN, INDEX, *named), force).write(_contents(named, rows))
    return rows


def _contents(named: dict[str, Level], rows: list[dict[str, Any]]) -> Iterator[tuple[str, str | bytes]]:
    """Each file's name and content. It adds each problem to `rows`."""
    shared = None
    for name, level in named.items():
        problem = level.problem()
        translation = Translation(problem)
        translation.require_faithful_costs()
        if shared is None:
            shared = translation.task.lifted
            yield DOMAIN, domain_text(shared)
        _require_same(shared, translation.task.lifted, rows, level)
        scale = translation.scale
        yield name, problem_text(translation.task, scale)
        about = (problem.title, problem.domain.name, problem.rows, problem.columns)
        costs = scale.factor, translation.may_overflow, float(scale.rounding)
        cells = (name, level.file, level.number, *about, *costs)
        rows.append(dict(zip(INDEX_COLUMNS, cells, strict=True)))
    yield INDEX, csv_bytes(INDEX_COLUMNS, rows)


def _require_same(shared: StripsDomain, own: StripsDomain, rows: list[dict[str, Any]], level: Level) -> None:
    if own is not shared and _without_comments(own) != _without_comments(shared):
        hint = f"a set has one domain.pddl, and {rows[0]['file']} has the rules of {rows[0]['domain']}"
        title = f"this map has other rules, those of {level.levels.domain.name}"
        raise InputError(title, hint=hint, file=level.file)


def _without_comments(domain: StripsDomain) -> StripsDomain:
    """Comments give line numbers, which differ where the same rules stand in several files."""
    return domain._replace(schemas=tuple(schema._replace(comment=()) for schema in domain.schemas))


def _file_name(level: Level, taken: set[str]) -> str:
    """The map's own name, with the level's number. Names differ even on disks that ignore case."""
    stem = re.sub(r"[^\w.-]+", "-", Path(level.file).stem).strip("-.")[:100] or "problem"
    stem += f"-{level.number:03}" if level.shown_number else ""
    name, copies = f"{stem}.pddl", 1
    while name.casefold() in taken:
        copies += 1
        name = f"{stem}_{copies}.pddl"
    taken.add(name.casefold())
    return name
