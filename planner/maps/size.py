"""The limit on a map's size."""

from planner.language.diagnostics import InputError, Span

MAX_SIDE = 4096
MAX_CELLS = MAX_SIDE * MAX_SIDE


class OverLimit(InputError):
    """A refusal that stands whatever the rest of the file holds."""


def check_size(rows: int, columns: int, span: Span) -> None:
    """Readers call this before they allocate anything."""
    if rows < 1 or columns < 1:
        raise InputError("the map has no cells", span, f"{rows} rows and {columns} columns")
    if rows * columns > MAX_CELLS:
        raise too_large(span, f"{rows:,} rows and {columns:,} columns")


def too_large(span: Span, label: str = "") -> OverLimit:
    return OverLimit(f"the map is larger than the limit of {MAX_SIDE}x{MAX_SIDE} cells", span, label)
