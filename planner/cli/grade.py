"""`planner grade`: mark a class's plans against their maps."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from functools import partial
from typing import Any

from planner.cli import options, output, targets
from planner.cli.validate import excess_text
from planner.language.diagnostics import counted
from planner.loading.inputs import level_name
from planner.search import solve
from planner.validation.grading import COLUMNS, Course

EXAMPLE = "planner grade maps plans --csv marks.csv"
_SECONDS = 60


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("maps", metavar="MAPS", help="a map, a collection, or a folder of maps")
    parser.add_argument("plans", metavar="PLANS", nargs="+", help="files or folders, named after their maps")
    options.add_marking_options(parser)
    options.add_reading_options(parser)
    options.add_limit_options(parser, each="map's search")
    parser.set_defaults(time_limit=_SECONDS)


def run(args: Namespace) -> int:
    limits = {name: getattr(args, name) for name in ("time_limit", "memory_limit", "max_expanded")}
    sheet = targets.spreadsheet(args, COLUMNS)
    course = Course(args.maps, args.plans, options.reading_options(args))
    rows = []
    for row in course.rows(partial(solve, **limits), args.as_game, args.plan_notation):
        rows.append(row)
        output.finish(args.json, row, _line(row))
    if sheet:
        sheet.write_rows(rows)
    plans = {row["plan"] for row in rows}
    for error in course.passed_over:
        if error.file not in plans - {row["map"] for row in rows}:  # Plans may lie beside their maps.
            output.note(f"{error.file}: not read as a map: {error.message}")
    output.note(_summary(rows))
    return output.Exit.OK if all(row["status"] == "valid" for row in rows) else output.Exit.NO


def _line(row: dict[str, Any]) -> str:
    name = row["plan"] or " on ".join(filter(None, (row["student"], row["map"])))
    if row["status"] != "valid":
        verdict = f"step {row['step']}: {row['reason']}" if row["step"] else row["reason"]
    elif row["cost"] is None:
        verdict = ""
    elif row["excess"] is None:
        verdict = f"cost {output.number(row['cost'])}; the optimal cost is not known"
    else:
        verdict = f"cost {output.number(row['cost'])}, {excess_text(row['excess'], row['optimal_cost'])}"
    verdict = "; ".join(filter(None, (verdict, row["remark"])))
    return output.one_line(f"{level_name(name, row['level'])}  {row['status']}: {verdict}")


def _summary(rows: list[dict[str, Any]]) -> str:
    counts = Counter(row["status"] for row in rows)
    optimal = sum(row["excess"] == 0 for row in rows)
    others = [f"{counts[status]} {status}" for status in ("invalid", "unreadable", "missing")]
    return f"{counted(len(rows), 'row')}: {counts['valid']} valid ({optimal} optimal), {', '.join(others)}"
