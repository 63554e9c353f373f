"""`planner export`: write one problem, or a benchmark set, as PDDL."""

import os
from argparse import ArgumentParser, Namespace

from planner.cli import options, output
from planner.cli.parser import option
from planner.language.diagnostics import counted
from planner.loading.inputs import Level, find_maps, levels_in
from planner.pddl import write_translation
from planner.pddl.benchmark_set import export_set
from planner.pddl.folder import DOMAIN, INDEX, PROBLEM, ExportFolder
from planner.pddl.instance.costs import rounding_note
from planner.pddl.instance.translation import Translation

EXAMPLE = "planner export map.txt --out pddl"
_OVERFLOW = "a long plan may cost 2^29 or more, and Fast Downward's sums overflow there"


def configure(parser: ArgumentParser) -> None:
    help = "a map file, or - for standard input; several, a folder or a collection make a benchmark set"
    parser.add_argument("paths", metavar="MAP", nargs="+", help=help)
    options.add_reading_options(parser)
    option(parser, "--out DIR", "the folder for the PDDL files", required=True)
    options.add_force_option(parser)
    options.add_limit_options(parser, expanded=False)


def run(args: Namespace) -> int:
    reading = options.reading_options(args)
    levels = [level for file in find_maps(args.paths).files for level in levels_in(file, reading)]
    if len(levels) == len(args.paths) == 1 and not os.path.isdir(args.paths[0]):
        return _export_one(levels[0], args)
    return _export_set(levels, args)


def _export_one(level: Level, args: Namespace) -> int:
    folder = ExportFolder(args.out, (DOMAIN, PROBLEM), args.force)
    translation = Translation(level.problem())
    written = write_translation(translation, folder)
    output.finish(args.json, written._asdict(), f"{written.domain}\n{written.problem}")
    if written.cost_scale != 1 and not args.json:
        output.note(f"costs in PDDL are {written.cost_scale:,} times the map's")
    if written.rounding:
        output.note(rounding_note(written.rounding))
    if translation.may_overflow:
        output.note(f"warning: {_OVERFLOW}")
    return output.Exit.OK


def _export_set(levels: list[Level], args: Namespace) -> int:
    rows = export_set(levels, args.out, args.force)
    domain, index = os.path.join(args.out, DOMAIN), os.path.join(args.out, INDEX)
    problems = [os.path.join(args.out, row["problem"]) for row in rows]
    fields = {"domain": domain, "index": index, "problems": problems}
    output.finish(args.json, fields, "\n".join([domain, *problems, index]))
    if any(row["cost_scale"] != 1 for row in rows) and not args.json:
        output.note(f"some costs are scaled: see `cost_scale` in {INDEX}")
    if rounding := max((row["rounding"] for row in rows), default=0):
        output.note(f"{rounding_note(rounding)}; see `rounding` in {INDEX}")
    if risky := sum(row["may_overflow"] for row in rows):
        output.note(f"warning: in {counted(risky, 'problem')}, {_OVERFLOW}; see `may_overflow` in {INDEX}")
    return output.Exit.OK
