"""Reads every map and level that `MAP...` stands for, for the commands that report on them together."""

from argparse import ArgumentParser, Namespace
from typing import Any, NamedTuple

from planner.cli import options, output
from planner.loading.inputs import find_maps, level_name, levels_in
from planner.model.problem import Problem
from planner.system.limits import Limits

_READING_SECONDS = 2.0  # However short the searches' limit is, a map must be read to get a row.


class NamedProblem(NamedTuple):
    name: str
    fields: dict[str, Any]  # Its `map` and `level`, for a row.
    problem: Problem


def add_maps_option(parser: ArgumentParser) -> None:
    parser.add_argument("maps", metavar="MAP", nargs="+", help="a map, a collection, a folder of these, or -")
    options.add_reading_options(parser)


def limits_for(args: Namespace, activity: str, seconds: float | None = None) -> Limits:
    line = output.progress_line()
    progress = (lambda status: line(f"{activity}  {status}")) if line else None
    return Limits(seconds or args.time_limit, args.memory_limit, whole_process=True, progress=progress)


def read_maps(args: Namespace) -> list[NamedProblem]:
    """All are read before any work is spent that a mistake would lose."""
    seconds, found = max(args.time_limit, _READING_SECONDS), []
    for file in find_maps(args.maps, [args.csv]).files:
        with limits_for(args, "reading", seconds).enforced():
            levels = levels_in(file, options.reading_options(args))
        for level in levels:
            with limits_for(args, "reading", seconds).enforced():
                problem = level.problem()
            problem.family.size = 1  # No query may profit from tables that are built for the others.
            fields = {"map": file, "level": level.shown_number}
            found.append(NamedProblem(level_name(file, level.shown_number), fields, problem))
    return found
