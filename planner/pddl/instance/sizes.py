"""The limits on an export's size. They refuse what would take minutes and gigabytes to write."""

from planner.language.diagnostics import InputError, Span

MAX_CELLS = 512 * 512
MAX_VALUES = 100_000  # Of one counter, and indices of one variable.
MAX_ROWS = 8 * MAX_CELLS  # Of one table: a neighbour for each cell and direction.
MAX_FACTS = 4 * MAX_ROWS


def require_within(limit: int, size: int, what: str, unit: str, span: Span | None, hint: str) -> None:
    if size > limit:
        label = f"{size:,} {unit}, and the limit is {limit:,}"
        raise InputError(f"{what} is too large for PDDL", span, label, hint)
