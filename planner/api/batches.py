"""Solves many maps, levels or queries, with a row for each."""

import json
import os
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from planner.api.maps import ShowProgress, input_files
from planner.batch.heuristic import heuristic_hash
from planner.batch.inputs import Inputs
from planner.batch.pool import run_locally
from planner.batch.results import ResultsFile
from planner.batch.row_file import SIGNATURE
from planner.batch.stream import Stream
from planner.batch.summary import Summary
from planner.batch.work import COLUMNS, Backlog, Outcome, Row, Settings, Task, make_row, spreadsheet_row
from planner.control.config import technique_called
from planner.language.diagnostics import InputError, counted
from planner.loading import load_domain
from planner.loading.inputs import path_list
from planner.search.solver import check_heuristic, check_options
from planner.system.files import OutputFile, PathLike, is_same_file
from planner.system.limits import Limits, require_positive
from planner.system.spreadsheets import Spreadsheet

_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 20


def solve_many(
    paths: PathLike | Iterable[PathLike],
    *,
    out: PathLike | None = None,
    prune: bool = False,
    csv: PathLike | None = None,
    force: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    check: bool = False,
    engines: Iterable[str] = (),
    search: str = "astar",
    weight: float | None = None,
    heuristic: str = "auto",
    without: str | Iterable[str] = (),
    time_limit: float | None = None,
    memory_limit: float | None = None,
    max_expanded: int | None = None,
    threads: int | None = None,
    progress: ShowProgress | None = None,
    **reading: Any,
) -> list[Row]:
    """The rows of `planner batch`, in the order of the input. Other keywords are those of `load`."""
    require_positive(jobs=jobs)
    if not isinstance(heuristic, str):
        raise InputError(
            "other processes solve the rows, so they need the heuristic as a text",
            hint="write FILE.py:FUNCTION",
        )
    check_options(
        search, weight, threads, time_limit=time_limit, memory_limit=memory_limit, max_expanded=max_expanded
    )
    check_heuristic(search, heuristic)
    techniques = tuple(sorted(set(map(technique_called, [without] if isinstance(without, str) else without))))
    limits: dict[str, Any] = {
        "time_limit": time_limit,
        "memory_limit": memory_limit,
        "max_expanded": max_expanded,
    }
    settings = Settings(
        search=search, weight=weight, heuristic=heuristic, without=techniques, threads=threads, **limits
    )
    out, csv = (None if path is None else os.fspath(path) for path in (out, csv))
    batch = Batch(path_list(paths), reading, out, prune, csv, force, jobs, cluster, check, tuple(engines))
    return list(map(json.loads, run_batch(batch, settings, warnings.warn, progress).lines()))


@dataclass(frozen=True)
class Batch:
    """What to solve, where, and which files to write, as the flags of `planner batch` say."""

    paths: list[str]
    reading: Mapping[str, Any]
    out: str | None
    prune: bool
    csv: str | None
    force: bool
    jobs: int | None
    cluster: str | None
    check: bool
    engines: tuple[str, ...]


class FinishedBatch(NamedTuple):
    summary: Summary
    lines: Callable[[], Iterable[str]]  # The rows, as JSON.
    passed_over: int  # The files that are no maps.


def run_batch(
    batch: Batch,
    settings: Settings,
    note: Callable[[str], None],
    progress: ShowProgress | None,
    write: Callable[[str], None] | None = None,
) -> FinishedBatch:
    """Without a results file, `write` gets each row as it comes. The rows are then kept only for a spreadsheet."""
    settings, summary, domain = _completed(settings, batch), Summary(), batch.reading.get("domain")
    reading = {"level": None, **batch.reading, "domain": domain and load_domain(domain)}
    guarded = input_files([], *batch.paths, domain, settings.heuristic)
    sheet = None if batch.csv is None else Spreadsheet(batch.csv, COLUMNS, guarded, batch.force)
    inputs = Inputs(batch.paths, reading, batch.out, batch.csv)
    results: Stream | ResultsFile
    if batch.out not in (None, "-"):
        results = _results_file(batch, settings, inputs, guarded, note)
    elif batch.prune:
        raise InputError("`--prune` removes rows from a results file", hint="add `--out FILE`")
    else:
        results = Stream(write or (lambda _: None), remember=bool(sheet or not write))
    tick = _progress_bar(inputs, summary, progress)
    shown_options = settings.to_json()

    def record(task: Task, outcome: Outcome) -> None:
        row = make_row(task, outcome, shown_options)
        results.add(task.position, row)
        summary.add(row)

    def limits_for(file: str) -> Limits:
        if results.has_levels_of(file):  # Giving up on the file would lose those rows.
            return Limits()
        return Limits(
            settings.time_limit, settings.memory_limit, whole_process=bool(write and not batch.cluster)
        )

    def unsolved() -> Iterator[Task]:
        for task, outcome in inputs.tasks(limits_for):
            if row := results.reusable(task):
                summary.add(row, reused=True)
            elif outcome:
                record(task, outcome)
            else:
                yield task
            tick()

    complete = False
    try:
        if batch.cluster:
            from planner.batch.cluster import run_on_cluster

            run_on_cluster(Backlog(unsolved()), settings, batch.cluster, record, tick)
        else:
            run_locally(Backlog(unsolved()), settings, batch.jobs, record, tick)
        complete = True
    finally:
        results.close(complete)
        if not complete and isinstance(results, ResultsFile) and summary.rows:
            note(f"{batch.out} has {counted(summary.rows, 'row')}; the same command resumes")
    if sheet:
        sheet.write_rows(map(spreadsheet_row, results.lines()))
    if progress:
        progress(_bar(inputs, summary))
    return FinishedBatch(summary, results.lines, inputs.passed_over)


def _completed(settings: Settings, batch: Batch) -> Settings:
    if batch.engines and not batch.check:
        raise InputError("only `--check` uses an engine", hint="add `--check`")
    if batch.check and settings.search != "astar":
        raise InputError("`--check` compares optimal plans, so it always searches with `astar`")
    if batch.check and (settings.heuristic != "auto" or settings.without):
        raise InputError("`--check` tests the default search, so it takes no `--heuristic` or `--without`")
    if batch.check and not batch.cluster:
        from planner.crosscheck.engines import DEFAULT_ENGINE, require_engine

        for engine in batch.engines or [DEFAULT_ENGINE]:
            require_engine(engine)
    fingerprint = heuristic_hash(settings.heuristic, settings.time_limit)
    return settings._replace(heuristic_hash=fingerprint, check=batch.engines if batch.check else None)


def _results_file(
    batch: Batch, settings: Settings, inputs: Inputs, guarded: list[str], note: Callable[[str], None]
) -> ResultsFile:
    out = batch.out or ""
    if batch.csv and os.path.realpath(out) == os.path.realpath(batch.csv):
        raise InputError("`--out` and `--csv` name the same file", file=out)
    if os.path.exists(out) and not os.path.isfile(out):
        raise InputError("`--out` needs an ordinary file", hint="leave it out to print the rows", file=out)
    if any(is_same_file(out, path) for path in batch.paths):  # Even with `--force`: it is still to be read.
        raise InputError("the results file is also an input", file=out)
    target = OutputFile(out, SIGNATURE, guarded, batch.force)
    return ResultsFile(target, settings, inputs.covers, note, batch.prune)


def _progress_bar(inputs: Inputs, summary: Summary, show: ShowProgress | None) -> Callable[[], None]:
    """A function to call often."""
    due = time.monotonic() + _REDRAW_SECONDS

    def tick() -> None:
        nonlocal due
        if show and (now := time.monotonic()) >= due:
            due = now + _REDRAW_SECONDS
            show(_bar(inputs, summary))

    return tick


def _bar(inputs: Inputs, summary: Summary) -> str:
    filled = _BAR_WIDTH * summary.rows // max(1, inputs.total)
    return f"[{'#' * filled:.<{_BAR_WIDTH}}] {summary.rows:,}/{inputs.total:,}  {summary}"
