"""Many problems of one domain as a benchmark set: one domain.pddl, a file for each problem, and an index."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from planner.language.diagnostics import InputError
from planner.loading.inputs import Level
from planner.model.problem import Problem
from planner.pddl.folder import DOMAIN, INDEX, INDEX_COLUMNS, SOLVED_COLUMNS, ExportFolder
from planner.pddl.instance.translation import PddlInstance
from planner.pddl.plans import pddl_plan_text
from planner.pddl.strips import StripsDomain
from planner.pddl.writer import domain_text, problem_text
from planner.system.files import PathLike, unused_name
from planner.system.spreadsheets import csv_bytes


class Optimum(NamedTuple):
    """A search's status, and the cost and the plan if they are proved the best."""

    status: str
    cost: float | None = None
    moves: list[str] | None = None


def export_set(
    levels: Sequence[Level],
    paths: Sequence[str],
    folder: PathLike,
    force: bool,
    solve: Callable[[Problem], Optimum] | None = None,
    progress: Callable[[str], None] | None = None,
) -> list[dict[str, Any]]:
    """Writes all of the files or none, and returns the rows of the index. The levels were found under `paths`."""
    folders = (path if os.path.isdir(path) else os.path.dirname(path) for path in map(os.path.abspath, paths))
    root, taken = os.path.commonpath(list(folders)), {DOMAIN}
    named = {_file_name(level, root, taken): level for level in levels}
    plans = map(_plan_name, named) if solve else ()
    rows: list[dict[str, Any]] = []
    ExportFolder(folder, (DOMAIN, INDEX, *named, *plans), force).write(
        _contents(named, rows, solve, progress)
    )
    return rows


def _contents(
    named: dict[str, Level],
    rows: list[dict[str, Any]],
    solve: Callable[[Problem], Optimum] | None,
    progress: Callable[[str], None] | None,
) -> Iterator[tuple[str, str | bytes]]:
    """Each file's name and content. It adds each problem to `rows`."""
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
        cells = (name, level.file, level.number, *about, *costs)
        rows.append(dict(zip(INDEX_COLUMNS, cells, strict=True)))
        if solve:
            status, cost, moves = solve(problem)
            rows[-1] |= {"status": status, "optimal_cost": cost, "plan": None}
            if moves is not None:
                rows[-1]["plan"] = _plan_name(name)
                yield _plan_name(name), pddl_plan_text(problem, moves)
    yield INDEX, csv_bytes(SOLVED_COLUMNS if solve else INDEX_COLUMNS, rows)


def _plan_name(problem: str) -> str:
    return problem.removesuffix(".pddl") + ".plan"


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
