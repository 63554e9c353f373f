"""`planner play` on several maps: a game and a row for each."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from planner.cli import games, options, output
from planner.cli.endings import Ending
from planner.language.diagnostics import InputError
from planner.loading import open_levels
from planner.model.problem import Problem
from planner.play.observations import UnusableAgent
from planner.system.limits import LimitReached

COLUMNS = ("map", "level", "status", "turns", "cost", "replans", "expanded", "reason", "moves")


def run(args: Namespace) -> int:
    from planner.batch.inputs import Inputs

    games.refuse(args, ["record", "watch"], "is for a single game: one map or level, and no --csv")
    if args.agent == "human" or args.opponent == "-":
        raise InputError("standard input can serve a single game only")
    if args.agent:
        games.check_agent_options(args, args.agent)
    sheet = options.spreadsheet(args, COLUMNS)
    files = Inputs(args.maps, options.reading_options(args)).files
    files = [file for file in files if file in args.maps or not _is_spreadsheet(file)]
    rows: list[dict[str, Any]] = []
    try:
        for place, load in _games(files, args):
            ending, text = _played(args, load)
            rows.append(ending.fields | place)
            name = place["map"] + (f", level {place['level']}" if place["level"] else "")
            if ending.evidence:
                output.note(f"{name}:\n{ending.evidence}")
            output.finish(args.json, rows[-1], f"{name:<{max(map(len, files))}}  {text}")
            if ending.signal:
                return ending.signal
    finally:
        if sheet and rows:
            sheet.write_rows({"reason": row.get("message")} | row for row in rows)
    counts = Counter(row["status"] for row in rows)
    tally = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    output.note(f"{output.counted(len(rows), 'game')}: {tally}")
    if counts["error"]:
        return output.Exit.BAD_INPUT
    return output.Exit.OK if counts["won"] == len(rows) else output.Exit.NO


def _is_spreadsheet(file: str) -> bool:
    with suppress(OSError), open(file, "rb") as stream:
        return ",".join(COLUMNS).encode() in stream.readline(200)
    return False


def _games(files: list[str], args: Namespace) -> Iterator[tuple[dict[str, Any], Callable[[], Problem]]]:
    """Each game's map and level, and how to load it."""
    reading = options.reading_options(args)
    chosen = reading.pop("level")
    for file in files:
        try:
            levels = open_levels(file, **reading)
        except InputError as error:
            yield {"map": file, "level": chosen}, partial(_fail, error)
            continue
        for level in [chosen] if chosen else range(1, len(levels) + 1):
            yield {"map": file, "level": level if len(levels) > 1 else chosen}, partial(levels.problem, level)


def _fail(error: InputError) -> Problem:
    raise error


def _played(args: Namespace, load: Callable[[], Problem]) -> tuple[Ending, str]:
    """A game's ending and its line of text. What goes wrong with one map does not stop the others."""
    try:
        ending = games.play_game(args, load)
    except UnusableAgent:
        raise
    except InputError as error:
        line = f" (line {error.line})" if error.line else ""
        return Ending("", output.error_fields(error), ""), f"error: {error.message}{line}"
    except (LimitReached, MemoryError) as stop:  # Before the game began.
        ending = Ending("", {"moves": [], "turns": 0, "cost": 0, "replans": 0}, "").cut_short(stop)
    reason = f": {ending.fields['reason']}" if "reason" in ending.fields else ""
    return ending, ending.verdict() + reason
