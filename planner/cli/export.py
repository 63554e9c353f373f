"""`planner export`."""

from argparse import ArgumentParser, Namespace

from planner.cli import options, output


def configure(parser: ArgumentParser) -> None:
    options.add_map_options(parser)
    parser.add_argument(
        "--out", required=True, metavar="DIR", help="the folder for domain.pddl and problem.pddl"
    )
    options.add_limit_options(parser, expanded=False)
    options.add_json_option(parser)


def run(args: Namespace) -> int:
    from planner.pddl import export

    written = export(options.load_problem(args), args.out)
    output.finish(args.json, written._asdict(), f"{written.domain}\n{written.problem}")
    if written.cost_scale != 1 and not args.json:
        output.note(f"costs in PDDL are {written.cost_scale:,} times the map's")
    return output.Exit.OK
