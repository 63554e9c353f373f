"""Holds a heuristic against the true costs, on one map or on many."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from typing import Any

from planner.api.maps import Maps, NamedProblem, PartLimits, ShowProgress, input_files, read_maps
from planner.search import audit as auditing
from planner.search.audit import MOST_STATES, Audit, Counterexample
from planner.search.result import HeuristicFunction
from planner.system.files import PathLike
from planner.system.limits import require_positive
from planner.system.spreadsheets import Spreadsheet

SECONDS = 30.0
_COUNTS = ("states", "expanded", "expanded_zero", "expanded_perfect")
_VERDICTS = ("admissible", "consistent", "complete")
_COLUMNS = ("map", "level", *_VERDICTS, "overestimated", *_COUNTS, "cost", "optimal_cost")


@dataclass(kw_only=True)
class AuditReport(Audit):
    """The findings over all maps. `map` is the counterexample's, and `results` has a row for each map."""

    map: str
    level: int | None
    results: list[dict[str, Any]] = field(repr=False)
    _worst: tuple[NamedProblem, Audit] = field(repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        """The fields that `planner heuristic --json` prints."""
        return {name: value for name, value in super().to_json().items() if name != "_worst"}


def audit_heuristic(
    maps: Maps,
    heuristic: str | HeuristicFunction,
    *,
    csv: PathLike | None = None,
    force: bool = False,
    time_limit: float | None = SECONDS,
    memory_limit: float | None = None,
    max_expanded: int | None = MOST_STATES,
    whole_process: bool = False,
    progress: ShowProgress | None = None,
    on_row: Callable[[dict[str, Any]], None] | None = None,
    **reading: Any,
) -> AuditReport:
    """Whether a heuristic is admissible and consistent. `maps` are problems or paths, each with limits of its own."""
    require_positive(time_limit=time_limit, memory_limit=memory_limit)
    limits = PartLimits(time_limit, memory_limit, whole_process, progress)
    named, audits, rows = read_maps(maps, reading, limits, csv), [], list[dict[str, Any]]()
    inputs = input_files((one.problem for one in named), heuristic)
    sheet = None if csv is None else Spreadsheet(csv, _COLUMNS, inputs, force)
    for one in named:
        activity = f"{len(rows) + 1} of {len(named)}: {one.name}"
        if progress:
            progress(activity)
        audits.append(auditing.audit_heuristic(one.problem, heuristic, limits.begin(activity), max_expanded))
        rows.append(one.fields | audits[-1].to_json())
        if on_row and len(named) > 1:
            on_row(rows[-1])
    if sheet:
        sheet.write_rows(rows)
    worst_map, worst = min(zip(named, audits, strict=True), key=lambda pair: _rank(pair[1].counterexample))
    total = _total(audits, worst.counterexample) if len(named) > 1 else worst
    return AuditReport(**vars(total), **worst_map.fields, results=rows, _worst=(worst_map, worst))


def _rank(example: Counterexample | None) -> tuple[float, int]:
    """An overestimate comes before an inconsistency, and a short way before a long one."""
    return (example.move is not None, len(example.moves)) if example else (inf, 0)


def _total(audits: list[Audit], counterexample: Counterexample | None) -> Audit:
    def each(name: str) -> list[Any]:
        return [getattr(audit, name) for audit in audits]

    # One "no" decides. Without one, an undecided map leaves the whole undecided.
    fields: dict[str, Any] = {name: min(each(name), key=[False, None, True].index) for name in _VERDICTS}
    fields |= {name: None if None in each(name) else sum(each(name)) for name in (*_COUNTS, "overestimated")}
    fields |= {name: next(filter(None, each(name)), None) for name in ("limit", "note")}
    return Audit(**fields, counterexample=counterexample)
