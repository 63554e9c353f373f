"""The options that several commands share, and what they mean."""

from argparse import ArgumentParser, Namespace
from typing import Any

from planner.cli.parser import Options, option, repeatable
from planner.cli.values import cell, natural, positive, setting, weight, whole
from planner.language.diagnostics import InputError
from planner.loading import load
from planner.model.problem import Problem

HEURISTICS = "auto, zero, distance, an expression of the rules, or FILE.py:FUNCTION"
_READING = ("domain", "level", "start", "goal", "parameters", "wall", "cell_size", "agents")


def add_map_options(parser: ArgumentParser) -> None:
    """MAP, and how to read it. `load_problem` reads it."""
    parser.add_argument("map", metavar="MAP", help="a map file, or - for standard input")
    add_reading_options(parser)


def add_maps_option(parser: ArgumentParser) -> None:
    parser.add_argument("maps", metavar="MAP", nargs="+", help="a map, a collection, a folder of these, or -")
    add_reading_options(parser)


def add_reading_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the map")
    option(
        group, "--domain NAME|FILE", "a bundled domain or a .rules file (default: recognised from the map)"
    )
    option(group, "--level N", "which level of a collection, counting from 1", natural)
    option(group, "--start ROW,COL", "start here instead; cells count from 0", cell)
    option(group, "--goal ROW,COL", "move the domain's goal place here", cell)
    option(group, "--wall VALUE", "the value that is a wall in a table or a picture, or none")
    option(group, "--cell-size N", "pixels to a cell of a picture", natural)
    option(group, "--agents N", "the first N queries of a .scen file are the agents of one problem", natural)
    add_set_option(group)


def add_set_option(group: Options) -> None:
    repeatable(group, "--set NAME=VALUE", "give a parameter of the rules a value", setting, dest="parameters")


def add_limit_options(parser: ArgumentParser, *, each: str | None = None, expanded: bool = True) -> None:
    """The command then runs under the time and memory limits, unless it applies them to `each` part itself."""
    scope = f"each {each}" if each else "the whole run"
    group = parser.add_argument_group("limits")
    option(group, "--time-limit SECONDS", f"give up when {scope} has taken this long", positive)
    option(group, "--memory-limit MB", f"the most for {scope} (default: most of what is free)", positive)
    if expanded:
        option(group, "--max-expanded N", "give up after N states; only this limit repeats exactly", whole)
    if expanded and not each:
        add_threads_option(group, "one a core")
    parser.set_defaults(limit_whole_run=each is None, max_expanded=None, threads=None)


def add_threads_option(group: Options, default: str) -> None:
    option(group, "--threads N", f"for a large search; the plan stays the same (default: {default})", natural)


def add_search_options(parser: ArgumentParser) -> None:
    from planner.search.result import SEARCHES

    option(parser, "--search S", f"{', '.join(SEARCHES)} (default: astar)", choices=SEARCHES, default="astar")
    option(parser, "--weight W", "for wastar: the plan costs at most W times the best", weight)
    option(parser, "--heuristic H", f"{HEURISTICS} (default: auto)", default="auto")
    repeatable(parser, "--without TECHNIQUE", "switch off what `solve --explain` names, such as tour")


def add_force_option(parser: ArgumentParser) -> None:
    option(parser, "--force", "replace even an input, a read-only file, or a file that is not earlier output")


def add_csv_option(parser: ArgumentParser) -> None:
    option(parser, "--csv FILE", "also write the rows to this file, for a spreadsheet")
    add_force_option(parser)


def add_plan_notation_option(parser: ArgumentParser) -> None:
    help = "how a plan is written, where that is ambiguous: x-y, row-column-backwards, action-numbers, ..."
    option(parser, "--plan-notation NAME", help)


def add_marking_options(parser: ArgumentParser) -> None:
    option(parser, "--as-game", "a move that does not apply only wastes a turn")
    add_plan_notation_option(parser)
    add_csv_option(parser)


def reading_options(args: Namespace) -> dict[str, Any]:
    """The keywords for `load` and `levels`."""
    return {name: getattr(args, name) for name in _READING}


def limit_options(args: Namespace) -> dict[str, Any]:
    """The keywords for a function that applies the limits to each part of its work."""
    return {name: getattr(args, name) for name in ("time_limit", "memory_limit", "max_expanded")}


def load_problem(args: Namespace) -> Problem:
    return load(args.map, **reading_options(args))


def search_options(args: Namespace) -> dict[str, Any]:
    """The keywords for `solve`, which finds the time and memory limits already in force."""
    from planner.control.config import technique_called
    from planner.search.solver import check_heuristic

    search, heuristic = args.search or "astar", "auto" if args.heuristic is None else args.heuristic
    if args.weight is not None and search != "wastar":
        raise InputError(f"`{search}` takes no weight", hint="add `--search wastar`")
    check_heuristic(search, heuristic)
    return {
        "search": search,
        "weight": args.weight,
        "heuristic": heuristic,
        "without": tuple(sorted(set(map(technique_called, args.without)))),
        "max_expanded": args.max_expanded,
    }
