"""Rows for a spreadsheet."""

import json
from collections.abc import Iterable
from typing import Any

from planner.system.spreadsheets import write_csv

_COLUMNS = (
    *("file", "level", "title", "status", "domain", "length", "cost", "optimal", "lower_bound", "expected"),
    *("expanded", "generated", "seconds", "limit", "check", "external", "message", "line", "column"),
    *("version", "hash", "options", "moves"),
)


def write_table(path: str, lines: Iterable[str]) -> None:
    write_csv(path, _COLUMNS, (_flattened(json.loads(line)) for line in lines))


def _flattened(row: dict[str, Any]) -> dict[str, Any]:
    engines = [f"{result['engine']}={result['verdict']}" for result in row.get("external", ())]
    return row | {"external": engines, "options": json.dumps(row["options"]) if row["options"] else None}
