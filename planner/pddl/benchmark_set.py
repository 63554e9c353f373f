"""Many problems of one domain as a benchmark set: one domain.pddl, a file for each problem, and an index."""

import os
import re
from collections.abc import Iterable, Iterator
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from planner.language.diagnostics import InputError
from planner.loading import Levels
from planner.model.problem import Problem
from planner.pddl.instance.translation import Translation
from planner.pddl.strips import StripsDomain
from planner.system.files import PathLike, writing
from planner.system.spreadsheets import csv_bytes

DOMAIN, INDEX = "domain.pddl", "index.csv"
_COLUMNS = ("problem", "file", "level", "title", "domain", "rows", "columns", "cost_scale", "may_overflow")


class Level(NamedTuple):
    """One level of a file. `numbered` says whether the file has others."""

    file: str
    number: int
    numbered: bool
    problem: Problem


def levels_of(file: str, levels: Levels, only: int | None) -> Iterator[Level]:
    for number in range(1, len(levels) + 1) if only is None else [only]:
        yield Level(file, number, len(levels) > 1, levels.problem(number))


def export_set(levels: Iterable[Level], folder: PathLike) -> list[dict[str, Any]]:
    """Writes all of the files or none, and returns the rows of the index."""
    with writing(folder):
        os.makedirs(folder, exist_ok=True)
        drafts = TemporaryDirectory(prefix=".export-", dir=folder)
    with drafts as scratch:
        rows = _drafted(levels, scratch)
        with writing(folder):
            for name in (*(row["problem"] for row in rows), DOMAIN, INDEX):
                os.replace(os.path.join(scratch, name), os.path.join(folder, name))
    return rows


def _drafted(levels: Iterable[Level], scratch: str) -> list[dict[str, Any]]:
    """Each problem is written as soon as it is made, so that a large set need not fit in memory."""
    from planner.pddl.writer import domain_text, problem_text

    def write(name: str, content: bytes) -> None:
        with writing(os.path.dirname(scratch)), open(os.path.join(scratch, name), "wb") as file:
            file.write(content)

    rows: list[dict[str, Any]] = []
    taken, shared = {DOMAIN}, None
    for level in levels:
        problem, translation = level.problem, Translation(level.problem)
        if shared is None:
            shared = translation.task.lifted
            write(DOMAIN, domain_text(shared).encode())
        _require_same(shared, translation.task.lifted, rows, level)
        name, scale = _file_name(level, taken), translation.scale.factor
        write(name, problem_text(translation.task, scale).encode())
        about = (
            problem.title,
            problem.domain.name,
            problem.rows,
            problem.columns,
            scale,
            translation.may_overflow,
        )
        rows.append(dict(zip(_COLUMNS, (name, level.file, level.number, *about), strict=True)))
    write(INDEX, csv_bytes(_COLUMNS, rows))
    return rows


def _require_same(shared: StripsDomain, own: StripsDomain, rows: list[dict[str, Any]], level: Level) -> None:
    if own is not shared and _without_comments(own) != _without_comments(shared):
        hint = f"a set has one domain.pddl, and {rows[0]['file']} has the rules of {rows[0]['domain']}"
        raise InputError(
            f"this map has other rules, those of {level.problem.domain.name}", hint=hint, file=level.file
        )


def _without_comments(domain: StripsDomain) -> StripsDomain:
    """Comments give line numbers, which differ where the same rules stand in several files."""
    return domain._replace(schemas=tuple(schema._replace(comment=()) for schema in domain.schemas))


def _file_name(level: Level, taken: set[str]) -> str:
    """The map's own name, with the level's number. Names differ even on disks that ignore case."""
    stem = (
        re.sub(r"[^\w.-]+", "-", os.path.splitext(os.path.basename(level.file))[0]).strip("-.")[:100]
        or "problem"
    )
    stem += f"-{level.number:03}" if level.numbered else ""
    name, copies = f"{stem}.pddl", 1
    while name.casefold() in taken:
        copies += 1
        name = f"{stem}_{copies}.pddl"
    taken.add(name.casefold())
    return name
