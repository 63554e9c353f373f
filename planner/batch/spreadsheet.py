"""Rows for a spreadsheet."""

import json
from typing import Any

COLUMNS = (
    *("file", "level", "title", "status", "domain", "length", "cost", "optimal", "lower_bound", "expected"),
    *("expanded", "generated", "seconds", "limit", "check", "external", "message", "line", "column"),
    *("version", "hash", "options", "moves"),
)


def flattened(line: str) -> dict[str, Any]:
    row: dict[str, Any] = json.loads(line)
    engines = [f"{result['engine']}={result['verdict']}" for result in row.get("external", ())]
    return row | {"external": engines, "options": json.dumps(row["options"]) if row["options"] else None}
