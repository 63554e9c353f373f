"""`planner analyse`: how many best plans and dead ends a level has, and which rules it needs."""

import sys
from argparse import ArgumentParser, Namespace

from planner.api.maps import NamedProblem, PartLimits, read_maps
from planner.cli import options, output
from planner.cli.output import Exit
from planner.cli.parser import option
from planner.cli.values import whole
from planner.design.analyst import analyse
from planner.design.report import Analysis

EXAMPLE = "planner analyse map.txt --plans 3"
_DEFAULT_SECONDS = 60.0  # Many a level has more states than any machine can list.


def configure(parser: ArgumentParser) -> None:
    parser.epilog = f"Each level has the limits to itself: by default {_DEFAULT_SECONDS:g} seconds."
    options.add_maps_option(parser)
    option(parser, "--plans N", "list up to N optimal plans (default: 1)", whole, default=1)
    option(parser, "--no-mutants", "only count; do not ask which rules the level needs")
    options.add_limit_options(parser, each="level")
    parser.set_defaults(time_limit=_DEFAULT_SECONDS)


def run(args: Namespace) -> int:
    limits = PartLimits(args.time_limit, args.memory_limit, True, output.progress_line())
    named, code, rows = read_maps(args.maps, options.reading_options(args), limits, None), Exit.OK, []
    for level in named:
        with limits.begin(level.name).uninterrupted():
            analysis = analyse(
                level.problem, plans=args.plans, mutants=not args.no_mutants, max_expanded=args.max_expanded
            )
        rows.append(level.fields | analysis.to_json())
        code = max(code, output.EXIT_FOR_STATUS[analysis.status if analysis.complete else "gave-up"])
        if not args.json:
            output.write(_text(level, analysis) + ("" if level is named[-1] else "\n"))
    if args.json:
        sys.set_int_max_str_digits(0)  # A count of plans may have any number of digits.
        output.write_json((rows[0] if len(rows) == 1 else {}) | {"results": rows})
    return code


def _text(level: NamedProblem, analysis: Analysis) -> str:
    plans, states = analysis.facts()
    lines = [
        f"{level.name}: {plans}",
        *(f"  {level.problem.domain.plan_text(p)}" for p in analysis.plans),
        states,
    ]
    for heading, mutants in analysis.groups().items():
        lines.append(f"{heading}:")
        lines += (f"  line {mutant.line}: {analysis.sentence(mutant)}" for mutant in mutants)
    if analysis.limit:
        lines.append(output.gave_up_text(analysis.limit))
    return "\n".join(lines)
