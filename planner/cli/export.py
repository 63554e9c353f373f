"""`planner export`: write one problem, or a benchmark set, as PDDL."""

from argparse import ArgumentParser, Namespace

from planner.api.benchmark_sets import ExportedSet
from planner.api.exports import SEARCH_SECONDS, export
from planner.cli import options, output
from planner.cli.parser import option
from planner.cli.values import positive
from planner.language.diagnostics import counted
from planner.pddl import Export
from planner.pddl.folder import INDEX
from planner.pddl.instance.costs import rounding_note
from planner.system.limits import current

EXAMPLE = "planner export map.txt --out pddl"
_OVERFLOW = "a long plan may cost 2^29 or more, and Fast Downward's sums overflow there"


def configure(parser: ArgumentParser) -> None:
    help = "a map file, or - for standard input; several, a folder or a collection make a benchmark set"
    parser.add_argument("paths", metavar="MAP", nargs="+", help=help)
    options.add_reading_options(parser)
    option(parser, "--out DIR", "the folder for the PDDL files", required=True)
    option(parser, "--solve", "make a set that has each optimum and a reference plan")
    option(
        parser,
        "--search-time SECONDS",
        f"for --solve: the most for each map (default: {SEARCH_SECONDS:g})",
        positive,
    )
    options.add_force_option(parser)
    options.add_limit_options(parser, expanded=False)


def run(args: Namespace) -> int:
    settings = {"solve": args.solve, "search_time": args.search_time, "force": args.force}
    written = export(
        args.paths, args.out, progress=current().progress, **settings | options.reading_options(args)
    )
    return _report_set(written, args) if isinstance(written, ExportedSet) else _report_one(written, args)


def _report_one(written: Export, args: Namespace) -> int:
    output.finish(args.json, written._asdict(), f"{written.domain}\n{written.problem}")
    if written.cost_scale != 1 and not args.json:
        output.note(f"costs in PDDL are {written.cost_scale:,} times the map's")
    if written.rounding:
        output.note(rounding_note(written.rounding))
    if written.may_overflow:
        output.note(f"warning: {_OVERFLOW}")
    return output.Exit.OK


def _report_set(written: ExportedSet, args: Namespace) -> int:
    domain, index, problems, rows = written
    fields = {"domain": domain, "index": index, "problems": problems}
    output.finish(args.json, fields, "\n".join([domain, *problems, index]))
    if any(row["cost_scale"] != 1 for row in rows) and not args.json:
        output.note(f"some costs are scaled: see `cost_scale` in {INDEX}")
    if rounding := max((row["rounding"] for row in rows), default=0):
        output.note(f"{rounding_note(rounding)}; see `rounding` in {INDEX}")
    if risky := sum(row["may_overflow"] for row in rows):
        output.note(f"warning: in {counted(risky, 'problem')}, {_OVERFLOW}; see `may_overflow` in {INDEX}")
    if unproved := sum(row.get("status") == "gave-up" for row in rows):
        output.note(f"no optimum was proved for {counted(unproved, 'problem')}; see `status` in {INDEX}")
        return output.Exit.GAVE_UP
    return output.Exit.OK
