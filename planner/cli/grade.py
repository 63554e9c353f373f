"""`planner grade`: mark a class's plans against their maps."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from typing import Any

from planner.cli import options, output
from planner.cli.validate import excess_text
from planner.model.problem import Problem
from planner.search import Result, solve
from planner.validation.grading import COLUMNS, Course

_SECONDS = 60


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("maps", metavar="MAPS", help="a map, a collection, or a folder of maps")
    parser.add_argument(
        "plans", metavar="PLANS", nargs="+", help="a folder of plans, or files; each is named after its map"
    )
    options.add_csv_option(parser)
    parser.add_argument(
        "--as-game", action="store_true", help="a move that does not apply only wastes a turn"
    )
    options.add_plan_notation_option(parser)
    options.add_reading_options(parser)
    options.add_json_option(parser)
    options.add_limit_options(parser, each="map's search")
    parser.set_defaults(time_limit=_SECONDS)


def run(args: Namespace) -> int:
    def best(problem: Problem) -> Result:
        limits = {name: getattr(args, name) for name in ("time_limit", "memory_limit", "max_expanded")}
        return solve(problem, **limits)

    sheet = options.spreadsheet(args, COLUMNS)
    course = Course(args.maps, args.plans, options.reading_options(args))
    rows = []
    for row in course.rows(best, args.as_game, args.plan_notation):
        rows.append(row)
        if args.json:
            output.write_json(row)
        else:
            output.write(_line(row))
    if sheet:
        sheet.write_rows(rows)
    plans = {row["plan"] for row in rows}
    for error in course.passed_over:
        if error.file not in plans - {row["map"] for row in rows}:  # Plans may lie beside their maps.
            output.note(f"{error.file}: not read as a map: {error.message}")
    output.note(_summary(rows))
    return output.Exit.OK if all(row["status"] == "valid" for row in rows) else output.Exit.NO


def _line(row: dict[str, Any]) -> str:
    level = f", level {row['level']}" if row["level"] else ""
    name = row["plan"] or " on ".join(filter(None, (row["student"], row["map"])))
    if row["status"] != "valid":
        verdict = f"step {row['step']}: " * bool(row["step"]) + row["reason"]
    elif row["cost"] is None:
        verdict = ""
    elif row["excess"] is None:
        verdict = f"cost {output.number(row['cost'])}; the optimal cost is not known"
    else:
        verdict = f"cost {output.number(row['cost'])}, {excess_text(row['excess'], row['optimal_cost'])}"
    verdict = "; ".join(filter(None, (verdict, row["remark"])))
    return "".join(c if c.isprintable() else " " for c in f"{name}{level}  {row['status']}: {verdict}")


def _summary(rows: list[dict[str, Any]]) -> str:
    counts = Counter(row["status"] for row in rows)
    optimal = sum(row["excess"] == 0 for row in rows)
    others = [f"{counts[status]} {status}" for status in ("invalid", "unreadable", "missing")]
    return f"{output.counted(len(rows), 'row')}: {counts['valid']} valid ({optimal} optimal), {', '.join(others)}"
