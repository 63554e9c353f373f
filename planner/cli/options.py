"""The options that several commands share, and what they mean."""

from __future__ import annotations

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from planner.language.diagnostics import InputError

if TYPE_CHECKING:
    from planner.model.problem import Problem
    from planner.system.files import OutputFile
    from planner.system.spreadsheets import Spreadsheet

# The arguments, of any command, that may name a file to read.
_INPUTS = ("map", "maps", "paths", "plan", "plans", "domain", "game", "opponent", "agent", "heuristic")


def add_map_options(parser: ArgumentParser, *, optional: bool = False) -> None:
    """MAP, and how to read it. `load_problem` reads it."""
    parser.add_argument(
        "map", metavar="MAP", nargs="?" if optional else None, help="a map file, or - for standard input"
    )
    add_reading_options(parser)


def add_reading_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the map")
    group.add_argument(
        "--domain",
        metavar="NAME|FILE",
        help="a bundled domain or a .rules file (default: recognised from the map)",
    )
    group.add_argument(
        "--level", type=positive_integer, metavar="N", help="which level of a collection, counting from 1"
    )
    group.add_argument("--start", type=cell, metavar="ROW,COL", help="start here instead; cells count from 0")
    group.add_argument("--goal", type=cell, metavar="ROW,COL", help="move the domain's goal place here")
    group.add_argument(
        "--wall", metavar="VALUE", help="the value that is a wall in a table or a picture, or none"
    )
    group.add_argument(
        "--cell-size", type=positive_integer, metavar="N", help="pixels to a cell of a picture"
    )
    add_set_option(group)


def add_set_option(parser: Any) -> None:
    parser.add_argument(
        "--set",
        type=setting,
        action="assign",
        default={},
        dest="parameters",
        metavar="NAME=VALUE",
        help="give a parameter of the rules a value; may be repeated",
    )


def add_limit_options(parser: ArgumentParser, *, each: str | None = None, expanded: bool = True) -> None:
    """The command then runs under the time and memory limits, unless it applies them to `each` part itself."""
    scope = f"each {each}" if each else "the whole run"
    group = parser.add_argument_group("limits")
    group.add_argument(
        "--time-limit",
        type=positive_number,
        metavar="SECONDS",
        help=f"give up when {scope} has taken this long",
    )
    group.add_argument(
        "--memory-limit",
        type=positive_number,
        metavar="MB",
        help=f"give up before {scope} needs more memory (default: most of what is free)",
    )
    if expanded:
        group.add_argument(
            "--max-expanded",
            type=whole_number,
            metavar="N",
            help="give up after expanding N states; unlike the other limits, this repeats exactly",
        )
    parser.set_defaults(limit_whole_run=each is None)


def add_search_options(parser: ArgumentParser) -> None:
    from planner.search.result import SEARCHES

    parser.add_argument(
        "--search",
        choices=SEARCHES,
        default="astar",
        metavar="S",
        help=f"{', '.join(SEARCHES)} (default: astar)",
    )
    parser.add_argument(
        "--weight", type=weight, metavar="W", help="for wastar: the plan costs at most W times the best"
    )
    add_heuristic_option(parser)
    parser.add_argument(
        "--without",
        action="append",
        default=[],
        metavar="TECHNIQUE",
        help="switch a technique off, by its name in `solve --explain`, such as tour; may be repeated",
    )


def add_heuristic_option(parser: ArgumentParser, note: str = " (default: auto)", **settings: Any) -> None:
    kinds = "auto, zero, distance, an expression of the rules, or FILE.py:FUNCTION"
    settings.setdefault("default", "auto")
    parser.add_argument("--heuristic", metavar="H", help=kinds + note, **settings)


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result, or the error, as JSON")


def add_force_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--force",
        action="store_true",
        help="replace even an input, a read-only file, or a file that is not earlier output of this kind",
    )


def add_plan_notation_option(parser: ArgumentParser) -> None:
    help = "how a plan is written, where that is ambiguous: x-y, row-column-backwards, action-numbers, ..."
    parser.add_argument("--plan-notation", metavar="NAME", help=help)


def add_csv_option(parser: ArgumentParser) -> None:
    parser.add_argument("--csv", metavar="FILE", help="also write the rows to this file, for a spreadsheet")
    add_force_option(parser)


def output_file(args: Namespace, path: str, signature: bytes | None) -> OutputFile:
    from planner.system.files import OutputFile

    return OutputFile(path, signature, _inputs(args), args.force)


def spreadsheet(args: Namespace, columns: Sequence[str]) -> Spreadsheet | None:
    """The file of `--csv`, if one was given."""
    from planner.system.spreadsheets import Spreadsheet

    return None if args.csv is None else Spreadsheet(args.csv, columns, _inputs(args), args.force)


def _inputs(args: Namespace) -> list[str]:
    names: list[str] = []
    for argument in _INPUTS:
        value = getattr(args, argument, None) or []
        names += [value] if isinstance(value, str) else value
    return names + [name.rpartition(":")[0] for name in names]  # The file of FILE.py:NAME.


def reading_options(args: Namespace) -> dict[str, Any]:
    """The keywords for `load` and `levels`."""
    return {
        "domain": args.domain,
        "level": args.level,
        "start": args.start,
        "goal": args.goal,
        "parameters": args.parameters,
        "wall": args.wall,
        "cell_size": args.cell_size,
    }


def load_problem(args: Namespace) -> Problem:
    from planner.loading import load

    return load(args.map, **reading_options(args))


def search_options(args: Namespace) -> dict[str, Any]:
    """The keywords for `solve`, which finds the time and memory limits already in force."""
    search, factor = getattr(args, "search", "astar"), getattr(args, "weight", None)
    if factor is not None and search != "wastar":
        raise InputError(f"`{search}` takes no weight", hint="add `--search wastar`")
    heuristic = getattr(args, "heuristic", None)
    if heuristic not in (None, "auto"):
        from planner.search.solver import check_heuristic

        check_heuristic(search, heuristic)
    from planner.control.config import technique_called

    return {
        "search": search,
        "weight": factor,
        "heuristic": "auto" if heuristic is None else heuristic,
        "without": tuple(sorted(set(map(technique_called, getattr(args, "without", ()))))),
        "max_expanded": getattr(args, "max_expanded", None),
    }


def whole_number(text: str) -> int:
    return _integer(text, 0)


def positive_integer(text: str) -> int:
    return _integer(text, 1)


def positive_number(text: str) -> float:
    if not (value := _number(text)) > 0:
        raise ArgumentTypeError(f"expected a number above 0, not `{text}`")
    return value


def weight(text: str) -> float:
    if not (value := _number(text)) >= 1:
        raise ArgumentTypeError(f"expected a number of at least 1, not `{text}`")
    return value


def cell(text: str) -> tuple[int, int]:
    try:
        row, column = map(int, text.strip("()[] ").split(","))
    except ValueError:
        raise ArgumentTypeError(f"expected a row and a column, such as `3,4`, not `{text}`") from None
    return row, column


def setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (equals and name.strip() and value.strip()):
        raise ArgumentTypeError(f"expected NAME=VALUE, not `{text}`")
    return name.strip(), value.strip()


def _integer(text: str, least: int) -> int:
    try:
        if least <= (value := int(text)) < 1 << 63:
            return value
    except ValueError:
        pass
    raise ArgumentTypeError(f"expected a whole number from {least} up, not `{text}`")


def _number(text: str) -> float:
    """Not-a-number, which fails every comparison, for anything that is not a finite number."""
    try:
        return value if math.isfinite((value := float(text)) * (1 << 20)) else math.nan
    except ValueError:
        return math.nan
