"""`planner compare`: several searches on one map, side by side."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from typing import Any, NamedTuple

from planner.cli import options, output
from planner.cli.output import Exit
from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.limits import Limits
from planner.model.problem import Problem
from planner.search import SEARCHES, Result, solve

_DEFAULT_SEARCHES = ("bfs", "ucs", "ids", "astar", "wastar")
_DEFAULT_WEIGHTS = (1.5, 3.0)
_DEFAULT_SECONDS = 30.0  # The blind searches would otherwise never finish on a large map.
_READING_SECONDS = 2.0  # However short the searches' limit is, the map must be read to make a table.
_HEADINGS = ("search", "status", "length", "cost", "optimal", "expanded", "seconds")
_TEXT_COLUMNS = {"search", "status", "optimal"}


class _Contender(NamedTuple):
    search: str
    weight: float | None = None

    @property
    def name(self) -> str:
        return self.search if self.weight is None else f"{self.search} {self.weight:g}"


def configure(parser: ArgumentParser) -> None:
    parser.epilog = (
        f"Each run of a search has the limits to itself, and {_DEFAULT_SECONDS:g} seconds by default."
    )
    options.add_map_options(parser)
    parser.add_argument(
        "--search",
        type=_search,
        action="append",
        metavar="S",
        help=f"{', '.join(SEARCHES)}; may be repeated (default: {', '.join(_DEFAULT_SEARCHES)})",
    )
    parser.add_argument(
        "--weight",
        type=options.weight,
        action="append",
        metavar="W",
        help="a weight for wastar; may be repeated (default: 1.5 and 3)",
    )
    parser.add_argument(
        "--runs", type=options.positive_integer, default=1, metavar="N", help="give the mean time of N runs"
    )
    parser.add_argument("--markdown", action="store_true", help="print the table as Markdown")
    options.add_json_option(parser)
    options.add_limit_options(parser, each="search")
    parser.set_defaults(time_limit=_DEFAULT_SECONDS)


def run(args: Namespace) -> int:
    if args.json and args.markdown:
        raise InputError("choose one of `--json` and `--markdown`")
    contenders = _contenders(args)
    problem = _prepared(args)
    results = {contender: _measure(problem, contender, args) for contender in contenders}
    fields: list[dict[str, Any]] = [result.to_json() | row._asdict() for row, result in results.items()]
    rows = [_cells(contender, result) for contender, result in results.items()]
    output.finish(args.json, {"results": fields}, _table(rows, args.markdown))
    return Exit.NO if any(result.status == "unsolvable" for result in results.values()) else Exit.OK


def _search(text: str) -> str:
    if text not in SEARCHES:
        raise ArgumentTypeError(
            f"no search is called `{text}`; {did_you_mean(text, SEARCHES, listed(SEARCHES))}"
        )
    return text


def _contenders(args: Namespace) -> list[_Contender]:
    searches = args.search or _DEFAULT_SEARCHES
    if args.weight and "wastar" not in searches:
        raise InputError("only `wastar` takes a weight", hint="add `--search wastar`")
    weights = args.weight or _DEFAULT_WEIGHTS
    every = (
        _Contender(search, w) for search in searches for w in (weights if search == "wastar" else [None])
    )
    return list(dict.fromkeys(every))


def _limits(seconds: float, megabytes: float | None, activity: str) -> Limits:
    line = output.progress_line()
    progress = line and (lambda status: line(f"{activity}  {status}"))
    return Limits(seconds, megabytes, whole_process=True, progress=progress)


def _prepared(args: Namespace) -> Problem:
    """The problem, after a run that expands nothing, so that no row pays for imports or lowering the rules."""
    with _limits(max(args.time_limit, _READING_SECONDS), args.memory_limit, "reading").enforced() as limits:
        problem = options.load_problem(args)
        with limits.uninterrupted():
            solve(problem, max_expanded=0)
            output.stop_the_clock()
    return problem


def _measure(problem: Problem, contender: _Contender, args: Namespace) -> Result:
    """The last run's result, with the mean time. A run that gives up is not repeated."""
    results: list[Result] = []
    for _ in range(args.runs):
        problem.family.cache.clear()  # No run may profit from the tables that another one built.
        limits = _limits(args.time_limit, args.memory_limit, contender.name)
        with limits.enforced(), limits.uninterrupted():
            result = solve(problem, **contender._asdict(), max_expanded=args.max_expanded)
            output.stop_the_clock()
        results.append(result)
        if result.status == "gave-up":
            return result
    return replace(results[-1], seconds=sum(result.seconds for result in results) / len(results))


def _cells(contender: _Contender, result: Result) -> tuple[str, ...]:
    return (
        contender.name,
        f"{result.status} ({result.limit})" if result.limit else result.status,
        output.number(result.length),
        output.number(result.cost),
        "-" if result.moves is None else "yes" if result.optimal else "not proved",
        f"{result.expanded:,}",
        f"{result.seconds:.4f}",
    )


def _table(rows: list[tuple[str, ...]], markdown: bool) -> str:
    widths = [max(map(len, column)) for column in zip(_HEADINGS, *rows, strict=True)]
    columns = [(heading in _TEXT_COLUMNS, width) for heading, width in zip(_HEADINGS, widths, strict=True)]
    lines = [
        [
            cell.ljust(width) if text else cell.rjust(width)
            for cell, (text, width) in zip(row, columns, strict=True)
        ]
        for row in (_HEADINGS, *rows)
    ]
    if not markdown:
        return "\n".join("  ".join(line) for line in lines)
    lines.insert(1, ["-" * width if text else "-" * (width - 1) + ":" for text, width in columns])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
