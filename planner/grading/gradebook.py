"""Sums up each student's marks."""

import os
from collections import Counter
from collections.abc import Sequence

from planner.grading.hand_ins import Student
from planner.grading.marks import STATUSES, Row, is_optimal
from planner.loading.inputs import level_name

COLUMNS = (
    *("student", "id", "late", "maps", "valid", "optimal", "invalid", "unreadable", "missing"),
    *("crashed", "timeout", "undecided", "excess", "cpu_seconds", "failed"),
)


def gradebook_row(
    student: Student, rows: Sequence[Row], set_for_all: Sequence[tuple[str, int | None]]
) -> Row:
    """Of several plans for one map the worst counts, so that handing in many guesses gains nothing."""
    best_first = sorted(rows, key=lambda row: (STATUSES.index(row["status"]), row["excess"] or 0))
    worst = {(row["map"], row["level"]): row for row in best_first if row["map"]}
    statuses = dict.fromkeys(set_for_all, "missing") | {place: row["status"] for place, row in worst.items()}
    # A file that fits no map is counted too, since someone must look at it.
    counts = Counter([*statuses.values(), *(row["status"] for row in rows if not row["map"])])
    failed = (level_name(os.path.basename(file), n) for (file, n), s in statuses.items() if s != "valid")
    return {status: counts[status] for status in STATUSES} | {
        "student": student.name,
        "id": student.id,
        "late": student.late,
        "maps": len(statuses),
        "optimal": sum(map(is_optimal, worst.values())),
        "excess": _total(list(worst.values()), "excess"),
        "cpu_seconds": _total(rows, "cpu_seconds"),
        "failed": "; ".join(failed),
    }


def _total(rows: Sequence[Row], column: str) -> float | None:
    values = [row[column] for row in rows if row[column] is not None]
    return round(sum(values), 6) if values else None
