"""`planner play` on several maps: a game and a row for each."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from typing import Any

from planner.cli import games, options, output, targets
from planner.cli.game_report import GameReport
from planner.cli.table import TextTable
from planner.language.diagnostics import InputError, counted
from planner.loading.inputs import find_maps, level_name, levels_in
from planner.play.observations import UnusableAgent
from planner.system.limits import LimitReached

COLUMNS = ("map", "level", "status", "turns", "cost", "replans", "expanded", "reason", "moves")


def run(args: Namespace) -> int:
    games.refuse(args, ["record", "watch"], "is for a single game: one map or level, and no --csv")
    if args.agent == "human" or args.opponent == "-":
        raise InputError("standard input can serve a single game only")
    if args.agent:
        games.game_options(args).check(args.agent)
    sheet = targets.spreadsheet(args, COLUMNS)
    files = find_maps(args.maps, [args.csv]).files
    table = TextTable([file] for file in files)
    rows: list[dict[str, Any]] = []
    try:
        for file, number, report in _games(files, args):
            rows.append(report.fields | {"map": file, "level": number})
            name = level_name(file, number)
            if report.evidence:
                output.note(f"{name}:\n{report.evidence}")
            output.finish(args.json, rows[-1], table.line(name, _line(report)))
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


def _games(files: list[str], args: Namespace) -> Iterator[tuple[str, int | None, GameReport]]:
    """Each game's map, level and report. What goes wrong with one map does not stop the others."""
    for file in files:
        try:
            levels = levels_in(file, options.reading_options(args))
        except InputError as error:
            yield file, args.level, _failed(error)
            continue
        for level in levels:
            try:
                report = games.play_game(args, level.problem)
            except UnusableAgent:
                raise
            except InputError as error:
                report = _failed(error)
            except (LimitReached, MemoryError) as stop:  # Before the game began.
                unplayed = GameReport("", {"moves": [], "turns": 0, "cost": 0, "replans": 0}, "")
                report = unplayed.cut_short(stop)
            yield file, level.shown_number or args.level, report


def _failed(error: InputError) -> GameReport:
    return GameReport("", output.error_fields(error), output.error_line(error))


def _line(report: GameReport) -> str:
    if "turns" not in report.fields:
        return report.text
    return report.verdict() + (f": {report.fields['reason']}" if "reason" in report.fields else "")
