"""The limit on a map's size."""

from planner.language.diagnostics import InputError, Source, Span
from planner.maps.syntax import span_at

MAX_SIDE = 4096
MAX_CELLS = MAX_SIDE * MAX_SIDE
_ALLOWANCE = MAX_CELLS // 8  # For characters that are not cells: a title, margins, trailing blanks.
_FEW_ROWS = 100_000


def check_size(rows: int, columns: int, span: Span) -> None:
    """Readers call this before they allocate anything."""
    if rows < 1 or columns < 1:
        raise InputError("the map has no cells", span, f"{rows} rows and {columns} columns")
    if rows * columns > MAX_CELLS:
        raise _too_large(span, f"{rows:,} rows and {columns:,} columns")


def _too_large(span: Span, label: str = "") -> InputError:
    return InputError(f"the map is larger than the limit of {MAX_SIDE}x{MAX_SIDE} cells", span, label)


def refuse_oversized(source: Source, start: int = 0, end: int | None = None) -> None:
    """Looks for a paragraph with too many cells before a grid's text is split, and so copied."""
    text = source.text
    end = len(text) if end is None else end
    while end - start > MAX_CELLS:
        if (gap := text.rfind("\n\n", start, start + MAX_CELLS)) >= 0:
            start = gap + 2
            continue
        stop = gap if (gap := text.find("\n\n", start, end)) >= 0 else end
        breaks = text.count("\n", start, stop)
        cells = stop - start - breaks
        if cells <= MAX_CELLS + _ALLOWANCE and breaks < _FEW_ROWS:
            widths = [len(line.strip()) for line in text[start:stop].split("\n")]
            cells = sum(width for width in widths if 2 * width * len(widths) > cells)
        if cells > MAX_CELLS:
            raise _too_large(span_at(source, start))
        start = stop + 2
