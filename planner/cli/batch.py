"""`planner batch`: solve many maps, levels or queries, one JSON line each."""

import os
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator

from planner.batch.heuristic import heuristic_hash
from planner.batch.inputs import Inputs
from planner.batch.pool import run_locally
from planner.batch.results import ResultsFile
from planner.batch.row_file import SIGNATURE
from planner.batch.stream import Stream
from planner.batch.summary import Summary
from planner.batch.work import COLUMNS, Backlog, Outcome, Row, Settings, Task, make_row, spreadsheet_row
from planner.cli import options, output, targets
from planner.cli.parser import option, repeatable
from planner.cli.values import natural
from planner.language.diagnostics import InputError, counted
from planner.loading import load_domain
from planner.loading.inputs import level_name
from planner.system.files import is_same_file
from planner.system.limits import Limits

EXAMPLE = "planner batch maps --time-limit 10 --out results.jsonl"
_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 20


def configure(parser: ArgumentParser) -> None:
    help = "a map, a collection, a .scen file, a folder of these, or -"
    parser.add_argument("paths", metavar="PATH", nargs="+", help=help)
    option(parser, "--out FILE", "write the rows here; if it has some, resume from them")
    option(parser, "--prune", "at the end, move other runs' results from --out to NAME.replaced.jsonl")
    options.add_csv_option(parser)
    where = parser.add_mutually_exclusive_group()
    option(where, "--jobs N", "at most N local processes (default: one a core)", natural)
    option(where, "--cluster ADDRESS", "send the work to this Dask scheduler")
    option(parser, "--check", "cross-check each row, as `planner check` does")
    repeatable(parser, "--engine NAME", "an external planner for --check")
    options.add_search_options(parser)
    options.add_reading_options(parser)
    options.add_limit_options(parser, each="row")


def run(args: Namespace) -> int:
    began, settings, summary = time.monotonic(), _settings(args), Summary()
    reading = options.reading_options(args) | {"domain": args.domain and load_domain(args.domain)}
    sheet = targets.spreadsheet(args, COLUMNS)
    inputs = Inputs(args.paths, reading, args.out, args.csv)
    results, tick = _results(args, settings, inputs), _progress_bar(inputs, summary)
    shown_options = settings.to_json()

    def record(task: Task, outcome: Outcome) -> None:
        row = make_row(task, outcome, shown_options)
        results.add(task.position, row)
        summary.add(row)

    def limits_for(file: str) -> Limits:
        if results.has_levels_of(file):  # Giving up on the file would lose those rows.
            return Limits()
        return Limits(settings.time_limit, settings.memory_limit, whole_process=not args.cluster)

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
        if args.cluster:
            from planner.batch.cluster import run_on_cluster

            run_on_cluster(Backlog(unsolved()), settings, args.cluster, record, tick)
        else:
            run_locally(Backlog(unsolved()), settings, args.jobs, record, tick)
        complete = True
    finally:
        results.close(complete)
        if not complete and isinstance(results, ResultsFile) and summary.rows:
            output.note(f"{args.out} has {counted(summary.rows, 'row')}; the same command resumes")
    if sheet:
        sheet.write_rows(map(spreadsheet_row, results.lines()))
    if isinstance(results, ResultsFile):
        if results.replaced:
            output.note(
                f"moved {counted(results.replaced, 'replaced result')} to {results.replaced_file.path}"
            )
        if results.others:
            output.note(f"{args.out} also keeps {counted(results.others, 'result')} from earlier runs")
    closing = f"{counted(summary.rows, 'row')} in {time.monotonic() - began:.1f} s: {summary}"
    if summary.reused:
        closing += f"; {summary.reused:,} kept from an earlier run"
    if inputs.passed_over:
        closing += f"; passed over {counted(inputs.passed_over, 'other file')}"
    output.note(closing)
    return output.EXIT_FOR_STATUS[summary.worst]


def _settings(args: Namespace) -> Settings:
    if args.engine and not args.check:
        raise InputError("only `--check` uses an engine", hint="add `--check`")
    if args.check and args.search != "astar":
        raise InputError("`--check` compares optimal plans, so it always searches with `astar`")
    if args.check and (args.heuristic != "auto" or args.without):
        raise InputError("`--check` tests the default search, so it takes no `--heuristic` or `--without`")
    if args.check and not args.cluster:
        from planner.crosscheck.engines import DEFAULT_ENGINE, require_engine

        for engine in args.engine or [DEFAULT_ENGINE]:
            require_engine(engine)
    return Settings(
        **options.search_options(args),
        heuristic_hash=heuristic_hash(args.heuristic, args.time_limit),
        check=tuple(args.engine) if args.check else None,
        time_limit=args.time_limit,
        memory_limit=args.memory_limit,
    )


def _results(args: Namespace, settings: Settings, inputs: Inputs) -> Stream | ResultsFile:
    if (out := args.out) in (None, "-"):
        if args.prune:
            raise InputError("`--prune` removes rows from a results file", hint="add `--out FILE`")
        return Stream(output.write_verbatim, remember=bool(args.csv))
    if args.csv and os.path.realpath(out) == os.path.realpath(args.csv):
        raise InputError("`--out` and `--csv` name the same file", file=out)
    if os.path.exists(out) and not os.path.isfile(out):
        raise InputError("`--out` needs an ordinary file", hint="leave it out to print the rows", file=out)
    if any(is_same_file(out, path) for path in args.paths):  # Even with `--force`: it is still to be read.
        raise InputError("the results file is also an input", file=out)
    told: set[str] = set()

    def warn(row: Row) -> None:
        if row["message"] not in told:  # A wrong flag is the same error in every row.
            told.add(row["message"])
            place = level_name(row["file"], row["level"])
            output.note(f"error: {place}: {row['message']}; its earlier result is kept")

    return ResultsFile(targets.output_file(args, out, SIGNATURE), settings, inputs.covers, warn, args.prune)


def _progress_bar(inputs: Inputs, summary: Summary) -> Callable[[], None]:
    """A function to call often. It draws the bar if standard error is a terminal."""
    show, due = output.progress_line(), time.monotonic() + _REDRAW_SECONDS

    def tick() -> None:
        nonlocal due
        if show and (now := time.monotonic()) >= due:
            due = now + _REDRAW_SECONDS
            filled = _BAR_WIDTH * summary.rows // inputs.total
            show(f"[{'#' * filled:.<{_BAR_WIDTH}}] {summary.rows:,}/{inputs.total:,}  {summary}")

    return tick
