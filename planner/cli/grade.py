"""`planner grade`: mark a class's plans, programs, heuristics or agents."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from planner.cli import options, output
from planner.cli.parser import option
from planner.cli.values import natural, seconds
from planner.grading import SECONDS, TIMEOUT, grade
from planner.grading.feedback import verdict
from planner.grading.marks import Row, is_optimal
from planner.language.diagnostics import counted, printable
from planner.loading.inputs import level_name

EXAMPLE = "planner grade maps plans --csv marks.csv"
_KEYWORDS = (
    *("heuristic", "agent", "opponent", "timeout", "jobs", "as_game"),
    *("csv", "gradebook", "feedback", "force"),
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("maps", metavar="MAPS", help="a map, a collection, or a folder of maps")
    help = "files, folders or archives, such as a download from Moodle or Canvas"
    parser.add_argument("plans", metavar="PLANS", nargs="+", help=help)
    options.add_marking_options(parser)
    option(parser, "--gradebook FILE", "write a CSV row for each student")
    option(parser, "--feedback DIR", "write a page for each student, with each failure drawn")
    group = parser.add_argument_group("students' code, which runs with your rights: this is no sandbox")
    help = "run this in a copy of each student's folder, as in 'python3 bfs.py {map}'"
    option(group, "--run COMMAND", help, dest="run_command")
    option(group, "--heuristic FILE.py:FUNCTION", "audit this heuristic of each student's")
    option(group, "--agent FILE.py:CLASS", "play this agent of each student's")
    option(group, "--opponent O", "for --agent, as in `planner play`")
    option(group, "--timeout SECONDS", f"for one run, estimate or move (default: {TIMEOUT:g})", seconds)
    option(group, "--jobs N", "at most N runs at once (default: one a core)", natural)
    options.add_reading_options(parser)
    options.add_limit_options(parser, each="map's search")
    parser.set_defaults(time_limit=SECONDS)


def run(args: Namespace) -> int:
    runs_code = bool(args.run_command or args.heuristic or args.agent)
    rows = grade(
        args.maps,
        args.plans,
        run=args.run_command,
        notation=args.plan_notation,
        progress=output.progress_line(),
        on_row=lambda row: output.finish(args.json, row, _line(row, runs_code)),
        warn=output.note,
        **{name: getattr(args, name) for name in _KEYWORDS},
        **options.limit_options(args),
        **options.reading_options(args),
    )
    output.note(_summary(rows))
    return output.Exit.OK if all(row["status"] == "valid" for row in rows) else output.Exit.NO


def _line(row: Row, runs_code: bool) -> str:
    name = row["plan"]
    if runs_code or not name:
        name = " on ".join(filter(None, (row["student"], row["map"])))
    return printable(f"{level_name(name, row['level'])}  {row['status']}: {verdict(row)}")


def _summary(rows: list[Row]) -> str:
    counts = Counter(row["status"] for row in rows)
    optimal = "" if any(row["admissible"] for row in rows) else f" ({sum(map(is_optimal, rows))} optimal)"
    others = [f"{counts[status]} {status}" for status in ("invalid", "unreadable", "missing")]
    others += [
        f"{counts[status]} {status}" for status in ("crashed", "timeout", "undecided") if counts[status]
    ]
    return f"{counted(len(rows), 'row')}: {counts['valid']} valid{optimal}, {', '.join(others)}"
