"""`planner check`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from planner.cli import options, output

if TYPE_CHECKING:
    from planner.crosscheck import Check, External
    from planner.search.result import Result


def configure(parser: ArgumentParser) -> None:
    options.add_map_options(parser)
    parser.add_argument(
        "--engine",
        action="append",
        dest="engines",
        metavar="NAME",
        help="fast-downward (the default), symk, or any planner that unified-planning knows; may be repeated",
    )
    options.add_limit_options(parser)
    options.add_json_option(parser)


def run(args: Namespace) -> int:
    from planner.crosscheck import check

    problem = options.load_problem(args)
    output.stop_the_clock()  # `check` keeps the limits itself, and the native result must not be lost.
    outcome = check(problem, engines=args.engines, max_expanded=args.max_expanded)
    output.finish(args.json, outcome.to_json(), _text(outcome))
    return output.EXIT_FOR_STATUS[outcome.status]


def _text(outcome: Check) -> str:
    rows = [("native", _summary(outcome.native)), *((e.engine, _summary(e)) for e in outcome.external)]
    width = max(len(name) for name, _ in rows)
    headline = f"{outcome.status}: {outcome.reason}" if outcome.reason else outcome.status
    return "\n".join([headline, *(f"  {name:<{width}}  {summary}" for name, summary in rows)])


def _summary(result: Result | External) -> str:
    parts = []
    if result.status == "unsolvable":
        parts.append("no plan exists")
    elif result.status == "gave-up":
        parts.append(output.gave_up_text(result.limit) if result.limit else "gave up")
    if result.length is not None:
        parts += [output.counted(result.length, "move"), f"cost {output.number(result.cost)}"]
        if result.optimal:
            parts.append("optimal")
        elif result.lower_bound is not None:
            parts.append(f"no plan costs less than {output.number(result.lower_bound)}")
        else:
            parts.append("not proved optimal")
    return f"{', '.join(parts)} ({result.seconds:.2f} s)"
