"""The verdict on one student's answer to one map."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from planner.language.diagnostics import InputError, Source
from planner.loading.inputs import Level
from planner.model.problem import Problem
from planner.render.notebook import notebook_svg
from planner.search.result import Result
from planner.validation.judge import unreadable
from planner.validation.reader import PlanReader
from planner.validation.replay import graded

COLUMNS = (
    *("plan", "map", "status", "cost", "optimal_cost", "reason"),
    *("excess", "length", "step", "code", "level", "student", "limit", "remark"),
    *("cpu_seconds", "admissible", "consistent", "expanded"),
)
STATUSES = ("valid", "undecided", "invalid", "unreadable", "timeout", "crashed", "missing")  # The best first.
Row: TypeAlias = dict[str, Any]


class Mark(NamedTuple):
    row: Row
    picture: str = ""  # Of a failure, as SVG, if feedback is wanted.
    evidence: str = ""  # What the student's code printed as it failed.

    def with_fields(self, **fields: Any) -> "Mark":
        return self._replace(row=self.row | fields)


@dataclass
class Exercise:
    """A map with the outcome of its optimal search."""

    level: Level
    problem: Problem
    best: Result
    as_game: bool
    notation: str | None
    draws: bool
    _pictures: dict[tuple[str, ...] | None, str] = field(default_factory=dict)  # Students make like mistakes.

    @cached_property
    def _reader(self) -> PlanReader:
        return PlanReader(self.problem, as_game=self.as_game, notation=self.notation)

    def row(self, **fields: Any) -> Row:
        known: Row = {"map": self.level.file, "level": self.level.shown_number, "limit": self.best.limit}
        known["optimal_cost"] = self.best.cost if self.best.optimal else None
        return dict.fromkeys(COLUMNS) | known | fields

    def failure(self, status: str, reason: str, evidence: str = "") -> Mark:
        """Where there is no plan to judge."""
        return Mark(self.row(status=status, reason=reason), self.picture(None), evidence)

    def mark(self, sources: Sequence[Source]) -> Mark:
        try:
            moves, validation, _, slip = self._reader.read(*sources)
            if not moves and validation.code == "goal-not-reached":
                validation = unreadable("it holds no moves")
            # A strange word may be a slip of the finger or another notation, and only a person can tell.
            validation = graded(self.problem, validation if slip is None else slip, self.best)
        except InputError as error:
            validation = unreadable(error.message, error.diagnostic.span)
        if validation.status == "unreadable":
            line = f"line {validation._place.line}: " if validation._place else ""
            unsolvable = "; no plan exists for this map" if self.best.status == "unsolvable" else ""
            return self.failure("unreadable", f"{line}{validation.reason}{unsolvable}")
        # The cost of a plan that fails could be taken for a good mark.
        row = self.row(**validation.to_json() | ({} if validation else {"cost": None}))
        return Mark(row, "" if validation and not validation.excess else self.picture(moves or None))

    def picture(self, moves: Sequence[str] | None) -> str:
        if not self.draws:
            return ""
        key = None if moves is None else tuple(moves)
        if key not in self._pictures:
            self._pictures[key] = notebook_svg(self.problem, moves)
        return self._pictures[key]


def is_optimal(row: Row) -> bool:
    """A true claim that no plan exists is the best answer too."""
    return bool(
        row["excess"] == 0 or (row["status"] == "valid" and row["length"] == 0 and row["cost"] is None)
    )
