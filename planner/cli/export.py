"""`planner export`."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING

from planner.cli import options, output

if TYPE_CHECKING:
    from planner.model.problem import Problem
    from planner.pddl.benchmark_set import Level

_OVERFLOW = "a long plan may cost 2^29 or more, and Fast Downward's sums overflow there"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        metavar="MAP",
        nargs="+",
        help="a map file, or - for standard input; several, a folder or a collection make a benchmark set",
    )
    options.add_reading_options(parser)
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder for the PDDL files")
    options.add_force_option(parser)
    options.add_limit_options(parser, expanded=False)
    options.add_json_option(parser)


def run(args: Namespace) -> int:
    from planner.loading import open_levels
    from planner.pddl.benchmark_set import levels_of

    reading = options.reading_options(args)
    level, first = reading.pop("level"), args.paths[0]
    if len(args.paths) == 1 and not os.path.isdir(first):
        levels = open_levels(first, **reading)
        if level or len(levels) == 1:
            return _export_one(levels.problem(level or 1), args)
        return _export_set(levels_of(first, levels, None), args)
    from planner.batch.inputs import Inputs

    files = Inputs(args.paths, options.reading_options(args)).files
    found = (each for file in files for each in levels_of(file, open_levels(file, **reading), level))
    return _export_set(found, args)


def _export_one(problem: Problem, args: Namespace) -> int:
    from planner.pddl import write_translation
    from planner.pddl.folder import DOMAIN, PROBLEM, ExportFolder
    from planner.pddl.instance.costs import rounding_note
    from planner.pddl.instance.translation import Translation

    folder = ExportFolder(args.out, (DOMAIN, PROBLEM), args.force)
    translation = Translation(problem)
    written = write_translation(translation, folder)
    output.finish(args.json, written._asdict(), f"{written.domain}\n{written.problem}")
    if written.cost_scale != 1 and not args.json:
        output.note(f"costs in PDDL are {written.cost_scale:,} times the map's")
    if written.rounding:
        output.note(rounding_note(written.rounding))
    if translation.may_overflow:
        output.note(f"warning: {_OVERFLOW}")
    return output.Exit.OK


def _export_set(levels: Iterable[Level], args: Namespace) -> int:
    from planner.pddl.benchmark_set import export_set
    from planner.pddl.folder import DOMAIN, INDEX
    from planner.pddl.instance.costs import rounding_note

    rows = export_set(levels, args.out, args.force)
    domain, index, *problems = (
        os.path.join(args.out, name) for name in (DOMAIN, INDEX, *(r["problem"] for r in rows))
    )
    fields = {"domain": domain, "index": index, "problems": problems}
    output.finish(args.json, fields, "\n".join([domain, *problems, index]))
    if any(row["cost_scale"] != 1 for row in rows) and not args.json:
        output.note(f"some costs are scaled: see `cost_scale` in {INDEX}")
    if rounding := max((row["rounding"] for row in rows), default=0):
        output.note(f"{rounding_note(rounding)}; see `rounding` in {INDEX}")
    if risky := sum(row["may_overflow"] for row in rows):
        output.note(
            f"warning: in {output.counted(risky, 'problem')}, {_OVERFLOW}; see `may_overflow` in {INDEX}"
        )
    return output.Exit.OK
