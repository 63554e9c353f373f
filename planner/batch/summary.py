"""What a batch's rows add up to."""

from collections import Counter

from planner.batch.work import Row


class Summary:
    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        self.checks: Counter[str] = Counter()
        self.rows = self.reused = self.unlike_published = 0

    def add(self, row: Row, *, reused: bool = False) -> None:
        self.rows += 1
        self.statuses[row["status"]] += 1
        if "check" in row:
            self.checks[row["check"]] += 1
        self.reused += reused
        self.unlike_published += _contradicts_published(row)

    @property
    def worst(self) -> str:
        """The status that decides the exit code. A row that is proved unsolvable is an answer like any other."""
        seen = self.statuses + self.checks
        return next((status for status in ("error", "disagree", "gave-up") if seen[status]), "solved")

    def __str__(self) -> str:
        errors = self.statuses["error"]
        counts = {
            "solved": self.statuses["solved"],
            "unsolvable": self.statuses["unsolvable"],
            "gave up": self.statuses["gave-up"],
            "error" if errors == 1 else "errors": errors,
            "confirmed": self.checks["agree"],
            "contradicted": self.checks["disagree"],
            "unconfirmed": self.checks["gave-up"],
            "not of the published length": self.unlike_published,
        }
        return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)


def _contradicts_published(row: Row) -> bool:
    expected = row.get("expected")
    if expected is None:
        return False
    if not row.get("optimal"):
        return bool(row["status"] == "unsolvable")
    # Published lengths are rounded, at worst to two decimals or six significant digits.
    return bool(abs(row["cost"] - expected) > max(0.0051, 1e-5 * expected))
