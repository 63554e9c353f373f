"""`planner compare`: several searches side by side, on one map or on many."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from planner.cli import maps, options, output, targets
from planner.cli.maps import NamedProblem
from planner.cli.output import Exit
from planner.cli.parser import option, repeatable
from planner.cli.table import TextTable
from planner.cli.values import natural, weight
from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.loading.inputs import level_name
from planner.search import SEARCHES, Result, solve
from planner.search.result import INFORMED
from planner.search.schedule import catalogue  # noqa: F401  # So that no row pays for importing the builders.
from planner.system.files import OutputFile

EXAMPLE = "planner compare map.txt --search ucs --search astar --chart states.svg"
_DEFAULT_SEARCHES = ("bfs", "ucs", "ids", "astar", "wastar")
_DEFAULT_WEIGHTS = (1.5, 3.0)
_DEFAULT_SECONDS = 30.0  # The blind searches would otherwise never finish on a large map.
_TEXT_COLUMNS = {"map", "search", "heuristic", "status", "optimal"}
_CSV_COLUMNS = (
    *("map", "level", "cells", "search", "weight", "heuristic", "status", "limit", "length", "cost"),
    *("optimal", "lower_bound", "expanded", "tabulated", "generated", "peak_frontier", "work", "seconds"),
)
_Row: TypeAlias = dict[str, Any]  # The fields of `--json`.


class _Contender(NamedTuple):
    search: str
    weight: float | None = None
    heuristic: str | None = None  # None for a blind search.

    @property
    def name(self) -> str:
        return self.search if self.weight is None else f"{self.search} {self.weight:g}"

    @property
    def full_name(self) -> str:
        return self.name if self.heuristic in (None, "auto") else f"{self.name}, {self.heuristic}"


def configure(parser: ArgumentParser) -> None:
    parser.epilog = f"Each run of a search has the limits to itself: by default {_DEFAULT_SECONDS:g} seconds."
    maps.add_maps_option(parser)
    searches = f"{', '.join(SEARCHES)} (default: {', '.join(_DEFAULT_SEARCHES)})"
    repeatable(parser, "--search S", searches, _search)
    repeatable(parser, "--weight W", "a weight for wastar (default: 1.5 and 3)", weight)
    repeatable(parser, "--heuristic H", f"{options.HEURISTICS} (default: auto)")
    option(parser, "--runs N", "give the mean time of N runs", natural, default=1)
    option(parser, "--markdown", "print the table as Markdown")
    option(parser, "--chart FILE", "draw states against map size, as a .svg or .png file")
    options.add_csv_option(parser)
    options.add_limit_options(parser, each="search")
    parser.set_defaults(time_limit=_DEFAULT_SECONDS)


def run(args: Namespace) -> int:
    if args.json and args.markdown:
        raise InputError("choose one of `--json` and `--markdown`")
    sheet = targets.spreadsheet(args, _CSV_COLUMNS)
    chart = None if args.chart is None else targets.picture_file(args, args.chart, (".svg", ".png"), "chart")
    contenders = _contenders(args)
    named = maps.read_maps(args)
    _warm_up(named, args)
    rows = [_row(one, each, _measure(one, each, args)) for one in named for each in contenders]
    lines = [_cells(row, len(named) > 1, bool(args.heuristic)) for row in rows]
    output.finish(args.json, {"results": rows}, _table(lines, args.markdown))
    if not args.json:
        for note in dict.fromkeys(row["note"] for row in rows if "note" in row):
            output.note(note)
        for row in rows:
            if len(named) == 1 and len(row["states_by_part"]) > 1:
                shares = ", ".join(f"{part} {count:,}" for part, count in row["states_by_part"].items())
                output.note(f"states of {_contender(row).full_name}: {shares}")
    if sheet:
        sheet.write_rows(rows)
    if chart:
        _write_chart(chart, rows)
    return Exit.NO if any(row["status"] == "unsolvable" for row in rows) else Exit.OK


def _search(text: str) -> str:
    if text not in SEARCHES:
        hint = did_you_mean(text, SEARCHES, listed(SEARCHES))
        raise ArgumentTypeError(f"no search is called `{text}`; {hint}")
    return text


def _contenders(args: Namespace) -> list[_Contender]:
    searches = args.search or _DEFAULT_SEARCHES
    if args.weight and "wastar" not in searches:
        raise InputError("only `wastar` takes a weight", hint="add `--search wastar`")
    if args.heuristic and not set(searches) & set(INFORMED):
        raise InputError("none of these searches takes a heuristic", hint="add `--search astar`")
    every = (
        _Contender(search, weight, heuristic)
        for search in searches
        for weight in (args.weight or _DEFAULT_WEIGHTS if search == "wastar" else [None])
        for heuristic in (args.heuristic or ["auto"] if search in INFORMED else [None])
    )
    return list(dict.fromkeys(every))


def _warm_up(named: list[NamedProblem], args: Namespace) -> None:
    """Runs that expand nothing, so that no row pays for imports, and a bad heuristic is found at once."""
    for one in {one.problem.domain: one for one in named}.values():
        for heuristic in args.heuristic or ["auto"]:
            with maps.limits_for(args, "reading").uninterrupted():
                solve(one.problem, heuristic=heuristic, max_expanded=0)


def _measure(one: NamedProblem, contender: _Contender, args: Namespace) -> Result:
    """The last run's result, with the mean time. A run that gives up is not repeated."""
    results: list[Result] = []
    settings: dict[str, Any] = contender._asdict() | {"heuristic": contender.heuristic or "auto"}
    for _ in range(args.runs):
        one.problem.family.forget()  # No run may profit from the tables that another one built.
        with maps.limits_for(args, contender.full_name).uninterrupted():
            result = solve(one.problem, **settings, max_expanded=args.max_expanded)
        results.append(result)
        if result.status == "gave-up":
            return result
    return replace(results[-1], seconds=sum(result.seconds for result in results) / len(results))


def _row(one: NamedProblem, contender: _Contender, result: Result) -> _Row:
    counts = {name: getattr(result, name) for name in ("peak_frontier", "work", "states_by_part")}
    counts["tabulated"] = sum(result.states_by_part.values()) - result.expanded  # In deriving heuristics.
    counts["cells"] = one.problem.rows * one.problem.columns
    return result.to_json() | contender._asdict() | one.fields | counts


def _contender(row: _Row) -> _Contender:
    return _Contender(row["search"], row["weight"], row["heuristic"])


def _cells(row: _Row, with_map: bool, with_heuristic: bool) -> dict[str, str]:
    verdict = "yes" if row["optimal"] else "not proved"
    cells = {"map": level_name(row["map"], row["level"])} if with_map else {}
    cells["search"] = _contender(row).name
    if with_heuristic:
        cells["heuristic"] = " ".join((row["heuristic"] or "-").split())
    return cells | {
        "status": f"{row['status']} ({row['limit']})" if "limit" in row else row["status"],
        "length": output.number(row["length"]),
        "cost": output.number(row["cost"]),
        "optimal": "-" if row["moves"] is None else verdict,
        "expanded": f"{row['expanded']:,}",
        "tabulated": f"{row['tabulated']:,}",
        "frontier": f"{row['peak_frontier']:,}",
        "work": f"{row['work']:,}",
        "seconds": f"{row['seconds']:.4f}",
    }


def _table(rows: list[dict[str, str]], markdown: bool) -> str:
    headings = list(rows[0])
    texts = [[cell.replace("|", "\\|") if markdown else cell for cell in row.values()] for row in rows]
    numeric = {column for column, heading in enumerate(headings) if heading not in _TEXT_COLUMNS}
    table = TextTable([headings, *texts], right_aligned=numeric)
    return table.markdown() if markdown else str(table)


def _write_chart(file: OutputFile, rows: list[_Row]) -> None:
    from planner.render.chart import Measurement, states_chart
    from planner.render.raster import to_png
    from planner.render.svg import to_svg

    series = defaultdict(list)
    for row in rows:
        states = row["expanded"] + row["tabulated"]
        series[_contender(row).full_name].append(Measurement(row["cells"], states, "limit" in row))
    scene = states_chart(series)
    file.write(to_svg(scene) if targets.suffix_of(file.path) == ".svg" else to_png(scene))
