"""`planner check`: solve natively and with an external planner, and compare."""

from argparse import ArgumentParser, Namespace

from planner.cli import options, output
from planner.cli.parser import repeatable
from planner.cli.table import TextTable
from planner.crosscheck import External, check
from planner.language.diagnostics import counted, number_text
from planner.search.result import Result
from planner.system.limits import stop_interrupting

EXAMPLE = "planner check map.txt --time-limit 60"


def configure(parser: ArgumentParser) -> None:
    options.add_map_options(parser)
    repeatable(parser, "--engine NAME", "fast-downward (the default), symk, or another of unified-planning")
    options.add_limit_options(parser)


def run(args: Namespace) -> int:
    problem = options.load_problem(args)
    stop_interrupting()  # `check` keeps the limits itself, and the native result must not be lost.
    outcome = check(problem, engines=args.engine or None, max_expanded=args.max_expanded)
    rows = [("native", _summary(outcome.native)), *((e.engine, _summary(e)) for e in outcome.external)]
    headline = f"{outcome.status}: {outcome.reason}" if outcome.reason else outcome.status
    table = TextTable(("", *row) for row in rows)
    output.finish(args.json, outcome.to_json(), f"{headline}\n{table}")
    return output.EXIT_FOR_STATUS[outcome.status]


def _summary(result: Result | External) -> str:
    parts = []
    if result.status == "unsolvable":
        parts.append("no plan exists")
    elif result.status == "gave-up":
        parts.append(output.gave_up_text(result.limit) if result.limit else "gave up")
    if result.length is not None:
        parts += [counted(result.length, "move"), f"cost {number_text(result.cost)}"]
        if result.optimal:
            parts.append("optimal")
        elif result.lower_bound is not None:
            parts.append(f"no plan costs less than {number_text(result.lower_bound)}")
        else:
            parts.append("not proved optimal")
    return f"{', '.join(parts)} ({result.seconds:.2f} s)"
