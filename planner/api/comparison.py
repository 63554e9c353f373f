"""Several searches side by side, on one map or on many."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from planner.api.maps import Maps, NamedProblem, PartLimits, ShowProgress, input_files, read_maps
from planner.api.targets import picture_file, suffix_of
from planner.language.diagnostics import InputError
from planner.loading.inputs import one_or_several
from planner.search import Result, solve
from planner.search.result import INFORMED, HeuristicFunction
from planner.search.schedule import catalogue  # noqa: F401  # So that no row pays for importing the builders.
from planner.search.solver import check_options
from planner.system.files import OutputFile, PathLike
from planner.system.limits import require_positive
from planner.system.spreadsheets import Spreadsheet

DEFAULT_SEARCHES = ("bfs", "ucs", "ids", "astar", "wastar")
SECONDS = 30.0  # The blind searches would otherwise never finish on a large map.
_DEFAULT_WEIGHTS = (1.5, 3.0)
_COLUMNS = (
    *("map", "level", "cells", "search", "weight", "heuristic", "status", "limit", "length", "cost"),
    *("optimal", "lower_bound", "expanded", "tabulated", "generated", "peak_frontier", "work", "seconds"),
)
_Row: TypeAlias = dict[str, Any]
_Heuristic: TypeAlias = str | HeuristicFunction


class Contender(NamedTuple):
    search: str
    weight: float | None = None
    heuristic: _Heuristic | None = None  # None for a blind search.

    @classmethod
    def of(cls, row: _Row) -> "Contender":
        return cls(row["search"], row["weight"], row["heuristic"])

    @property
    def name(self) -> str:
        return self.search if self.weight is None else f"{self.search} {self.weight:g}"

    @property
    def heuristic_name(self) -> str | None:
        if not callable(self.heuristic):
            return self.heuristic
        return getattr(self.heuristic, "__name__", type(self.heuristic).__name__)

    @property
    def full_name(self) -> str:
        return self.name if self.heuristic in (None, "auto") else f"{self.name}, {self.heuristic_name}"


def compare(
    maps: Maps,
    *,
    search: str | Iterable[str] = (),
    weight: float | Iterable[float] = (),
    heuristic: _Heuristic | Iterable[_Heuristic] = (),
    runs: int = 1,
    csv: PathLike | None = None,
    chart: PathLike | None = None,
    force: bool = False,
    time_limit: float | None = SECONDS,
    memory_limit: float | None = None,
    max_expanded: int | None = None,
    threads: int | None = None,
    whole_process: bool = False,
    progress: ShowProgress | None = None,
    **reading: Any,
) -> list[_Row]:
    """A row for each map and search, as `planner compare` has. Each run has the limits to itself.

    `maps` are problems or paths. `search`, `weight` and `heuristic` each take one value or several.
    """
    require_positive(runs=runs, threads=threads, time_limit=time_limit, memory_limit=memory_limit)
    searches, weights, heuristics = map(one_or_several, (search, weight, heuristic))
    contenders = _contenders(searches or list(DEFAULT_SEARCHES), weights, heuristics)
    limits = PartLimits(time_limit, memory_limit, whole_process, progress, threads)
    named = read_maps(maps, reading, limits, csv)
    inputs = input_files((one.problem for one in named), *heuristics)
    sheet = None if csv is None else Spreadsheet(csv, _COLUMNS, inputs, force)
    picture = None if chart is None else picture_file(chart, (".svg", ".png"), "chart", inputs, force)
    # Runs that expand nothing, so that no row pays for imports, and a bad heuristic is found at once.
    for one in {one.problem.domain: one for one in named}.values():
        for each in heuristics or ["auto"]:
            with limits.begin("reading").uninterrupted():
                solve(one.problem, heuristic=each, max_expanded=0)
    rows: list[_Row] = []
    for one in named:
        for contender in contenders:
            activity = f"{len(rows) + 1} of {len(named) * len(contenders)}: {contender.full_name}"
            if progress:
                progress(activity)
            rows.append(_row(one, contender, _measure(one, contender, runs, limits, activity, max_expanded)))
    if sheet:
        sheet.write_rows(rows)
    if picture:
        _write_chart(picture, rows)
    return rows


def _contenders(searches: list[str], weights: list[float], heuristics: list[_Heuristic]) -> list[Contender]:
    for search in searches:
        check_options(search, None)
    if weights and "wastar" not in searches:
        raise InputError("only `wastar` takes a weight", hint="add `--search wastar`")
    if heuristics and not set(searches) & set(INFORMED):
        raise InputError("none of these searches takes a heuristic", hint="add `--search astar`")
    every = [
        Contender(search, weight, heuristic)
        for search in searches
        for weight in (weights or _DEFAULT_WEIGHTS if search == "wastar" else [None])
        for heuristic in (heuristics or ["auto"] if search in INFORMED else [None])
    ]
    return [contender for index, contender in enumerate(every) if contender not in every[:index]]


def _measure(
    one: NamedProblem,
    contender: Contender,
    runs: int,
    limits: PartLimits,
    activity: str,
    max_expanded: int | None,
) -> Result:
    """The last run's result, with the mean time. A run that gives up is not repeated."""
    results: list[Result] = []
    settings: dict[str, Any] = contender._asdict() | {"heuristic": contender.heuristic or "auto"}
    for _ in range(runs):
        one.problem.family.forget()  # No run may profit from the tables that another one built.
        with limits.begin(activity).uninterrupted():
            result = solve(one.problem, **settings, max_expanded=max_expanded)
        results.append(result)
        if result.status == "gave-up":
            return result
    return replace(results[-1], seconds=sum(result.seconds for result in results) / len(results))


def _row(one: NamedProblem, contender: Contender, result: Result) -> _Row:
    counts = {name: getattr(result, name) for name in ("peak_frontier", "work", "states_by_part")}
    counts["tabulated"] = sum(result.states_by_part.values()) - result.expanded  # In deriving heuristics.
    counts["cells"] = one.problem.rows * one.problem.columns
    named = contender._replace(heuristic=contender.heuristic_name)
    return result.to_json() | named._asdict() | one.fields | counts


def _write_chart(file: OutputFile, rows: list[_Row]) -> None:
    from planner.render.chart import Measurement, states_chart
    from planner.render.raster import to_png
    from planner.render.svg import to_svg

    series = defaultdict(list)
    for row in rows:
        states = row["expanded"] + row["tabulated"]
        series[Contender.of(row).full_name].append(Measurement(row["cells"], states, "limit" in row))
    scene = states_chart(series)
    file.write(to_svg(scene) if suffix_of(file.path) == ".svg" else to_png(scene))
