"""`planner compare`: several searches side by side, on one map or on many."""

from argparse import ArgumentParser, Namespace
from typing import Any, TypeAlias

from planner.api.comparison import DEFAULT_SEARCHES, SECONDS, Contender, compare
from planner.cli import options, output
from planner.cli.output import Exit
from planner.cli.parser import option, repeatable
from planner.cli.table import TextTable
from planner.cli.values import natural, weight
from planner.language.diagnostics import InputError, number_text
from planner.loading.inputs import level_name
from planner.search import SEARCHES

EXAMPLE = "planner compare map.txt --search ucs --search astar --chart states.svg"
_TEXT_COLUMNS = {"map", "search", "heuristic", "status", "optimal"}
_Row: TypeAlias = dict[str, Any]  # The fields of `--json`.


def configure(parser: ArgumentParser) -> None:
    parser.epilog = f"Each run of a search has the limits to itself: by default {SECONDS:g} seconds."
    options.add_maps_option(parser)
    searches = f"{', '.join(SEARCHES)} (default: {', '.join(DEFAULT_SEARCHES)})"
    repeatable(parser, "--search S", searches)
    repeatable(parser, "--weight W", "a weight for wastar (default: 1.5 and 3)", weight)
    repeatable(parser, "--heuristic H", f"{options.HEURISTICS} (default: auto)")
    option(parser, "--runs N", "give the mean time of N runs", natural, default=1)
    option(parser, "--markdown", "print the table as Markdown")
    option(parser, "--chart FILE", "draw states against map size, as a .svg or .png file")
    options.add_threads_option(parser, "one a core")
    options.add_csv_option(parser)
    options.add_limit_options(parser, each="search")
    parser.set_defaults(time_limit=SECONDS)


def run(args: Namespace) -> int:
    if args.json and args.markdown:
        raise InputError("choose one of `--json` and `--markdown`")
    rows = compare(
        args.maps,
        search=args.search,
        weight=args.weight,
        heuristic=args.heuristic,
        runs=args.runs,
        chart=args.chart,
        csv=args.csv,
        force=args.force,
        threads=args.threads,
        whole_process=True,
        progress=output.progress_line(),
        **options.limit_options(args),
        **options.reading_options(args),
    )
    are_many = len({(row["map"], row["level"]) for row in rows}) > 1
    lines = [_cells(row, are_many, bool(args.heuristic)) for row in rows]
    output.finish(args.json, {"results": rows}, _table(lines, args.markdown))
    if not args.json:
        for note in dict.fromkeys(row["note"] for row in rows if "note" in row):
            output.note(note)
        for row in rows:
            if not are_many and len(row["states_by_part"]) > 1:
                shares = ", ".join(f"{part} {count:,}" for part, count in row["states_by_part"].items())
                output.note(f"states of {Contender.of(row).full_name}: {shares}")
    return Exit.NO if any(row["status"] == "unsolvable" for row in rows) else Exit.OK


def _cells(row: _Row, with_map: bool, with_heuristic: bool) -> dict[str, str]:
    verdict = "yes" if row["optimal"] else "not proved"
    cells = {"map": level_name(row["map"], row["level"])} if with_map else {}
    cells["search"] = Contender.of(row).name
    if with_heuristic:
        cells["heuristic"] = " ".join((row["heuristic"] or "-").split())
    return cells | {
        "status": f"{row['status']} ({row['limit']})" if "limit" in row else row["status"],
        "length": number_text(row["length"]),
        "cost": number_text(row["cost"]),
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
