"""`planner play` on several maps: a game and a row for each."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from planner.cli import games, options, output, targets
from planner.cli.game_report import GameReport
from planner.cli.table import TextTable
from planner.language.diagnostics import InputError, counted
from planner.loading.inputs import find_maps, level_name, levels_in
from planner.model.problem import Problem
from planner.play.observations import UnusableAgent
from planner.system.limits import LimitReached

COLUMNS = ("map", "level", "status", "turns", "cost", "replans", "expanded", "reason", "moves")


def run(args: Namespace) -> int:
    games.refuse(args, ["record", "watch"], "is for a single game: one map or level, and no --csv")
    if args.agent == "human" or args.opponent == "-":
        raise InputError("standard input can serve a single game only")
    if args.agent:
        games.check_agent_options(args, args.agent)
    sheet = targets.spreadsheet(args, COLUMNS)
    files = find_maps(args.maps, [args.csv]).files
    table = TextTable([file] for file in files)
    rows: list[dict[str, Any]] = []
    try:
        for place, load in _games(files, args):
            report, text = _played(args, load)
            rows.append(report.fields | place)
            name = level_name(place["map"], place["level"])
            if report.evidence:
                output.note(f"{name}:\n{report.evidence}")
            output.finish(args.json, rows[-1], table.line(name, text))
            if report.signal:
                return report.signal
    finally:
        if sheet and rows:
            sheet.write_rows({"reason": row.get("message")} | row for row in rows)
    counts = Counter(row["status"] for row in rows)
    tally = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    output.note(f"{counted(len(rows), 'game')}: {tally}")
    if counts["error"]:
        return output.Exit.BAD_INPUT
    return output.Exit.OK if counts["won"] == len(rows) else output.Exit.NO


def _games(files: list[str], args: Namespace) -> Iterator[tuple[dict[str, Any], Callable[[], Problem]]]:
    """Each game's map and level, and how to load it."""
    for file in files:
        try:
            for level in levels_in(file, options.reading_options(args)):
                yield {"map": file, "level": level.shown_number or args.level}, level.problem
        except InputError as error:
            yield {"map": file, "level": args.level}, partial(_fail, error)


def _fail(error: InputError) -> Problem:
    raise error


def _played(args: Namespace, load: Callable[[], Problem]) -> tuple[GameReport, str]:
    """A game's report and its line of text. What goes wrong with one map does not stop the others."""
    try:
        report = games.play_game(args, load)
    except UnusableAgent:
        raise
    except InputError as error:
        return GameReport("", output.error_fields(error), ""), output.error_line(error)
    except (LimitReached, MemoryError) as stop:  # Before the game began.
        report = GameReport("", {"moves": [], "turns": 0, "cost": 0, "replans": 0}, "").cut_short(stop)
    reason = f": {report.fields['reason']}" if "reason" in report.fields else ""
    return report, report.verdict() + reason
