"""Reads every map and level that `MAP...` stands for, for the commands that report on them together."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from planner.batch.inputs import Inputs
from planner.cli import options, output
from planner.language.diagnostics import InputError
from planner.loading import open_levels
from planner.model.problem import Problem
from planner.system.limits import Limits

_READING_SECONDS = 2.0  # However short the searches' limit is, a map must be read to get a row.


class NamedProblem(NamedTuple):
    file: str
    level: int | None  # In a file that has several.
    problem: Problem

    @property
    def name(self) -> str:
        return self.file + (f", level {self.level}" if self.level else "")

    @property
    def fields(self) -> dict[str, Any]:
        return {"map": self.file, "level": self.level}


def add_maps_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "maps",
        metavar="MAP",
        nargs="+",
        help="a map, a collection, a folder of these, or - for standard input",
    )
    options.add_reading_options(parser)


def limits_for(args: Namespace, activity: str, seconds: float | None = None) -> Limits:
    line = output.progress_line()
    progress: Callable[[str], None] | None = line and (lambda status: line(f"{activity}  {status}"))
    return Limits(seconds or args.time_limit, args.memory_limit, whole_process=True, progress=progress)


def read_maps(args: Namespace, chart: str | None = None) -> list[NamedProblem]:
    """All are read before any work is spent that a mistake would lose."""
    reading = options.reading_options(args)
    files = Inputs(args.maps, reading, args.csv, chart).files
    files = [file for file in files if file in args.maps or not _holds_results(file)]
    chosen, found = reading.pop("level"), []
    for file in files:
        with limits_for(args, "reading", max(args.time_limit, _READING_SECONDS)).enforced():
            levels = open_levels(file, **reading)
        for level in [chosen] if chosen else range(1, len(levels) + 1):
            with limits_for(args, "reading", max(args.time_limit, _READING_SECONDS)).enforced():
                problem = levels.problem(level)
            problem.family.size = 1  # No query may profit from tables that are built for the others.
            found.append(NamedProblem(file, level if len(levels) > 1 else None, problem))
    if not found:
        raise InputError("there are no maps here", file=args.maps[0])
    return found


def _holds_results(file: str) -> bool:
    """Whether it is the spreadsheet of an earlier run."""
    with suppress(OSError), open(file, "rb") as stream:
        return stream.readline(20).removeprefix(b"\xef\xbb\xbf").startswith(b"map,level,")
    return False
