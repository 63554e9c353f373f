"""`planner batch`: solve many maps, levels or queries, one JSON line each."""

import time
from argparse import ArgumentParser, Namespace

from planner.api.batches import Batch, run_batch
from planner.batch.work import Settings
from planner.cli import options, output
from planner.cli.parser import option, repeatable
from planner.cli.values import natural
from planner.language.diagnostics import counted

EXAMPLE = "planner batch maps --time-limit 10 --out results.jsonl"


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
    options.add_threads_option(parser, "1 in each process")
    options.add_search_options(parser)
    options.add_reading_options(parser)
    options.add_limit_options(parser, each="row")


def run(args: Namespace) -> int:
    began = time.monotonic()
    files = args.out, args.prune, args.csv, args.force
    batch = Batch(
        args.paths,
        options.reading_options(args),
        *files,
        args.jobs,
        args.cluster,
        args.check,
        tuple(args.engine),
    )
    settings = Settings(**options.search_options(args) | options.limit_options(args), threads=args.threads)
    summary, _, passed_over = run_batch(
        batch, settings, output.note, output.progress_line(), output.write_verbatim
    )
    closing = f"{counted(summary.rows, 'row')} in {time.monotonic() - began:.1f} s: {summary}"
    if summary.reused:
        closing += f"; {summary.reused:,} kept from an earlier run"
    if passed_over:
        closing += f"; passed over {counted(passed_over, 'other file')}"
    output.note(closing)
    return output.EXIT_FOR_STATUS[summary.worst]
