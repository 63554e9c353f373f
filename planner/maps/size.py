"""The limit on a map's size."""

import re

from planner.language.diagnostics import InputError, Source, Span
from planner.maps.syntax import span_at
from planner.system.limits import expect_input

MAX_SIDE = 4096
MAX_CELLS = MAX_SIDE * MAX_SIDE

_TITLES = 1 << 16  # Characters of titles and comments that may touch a grid.
_GAP = re.compile(r"\n\n+|\Z")
_GRID = re.compile(r"\ngrid\b.*\n")
_STATEMENT = re.compile(r"\n\S|\Z")
_SIZE = re.compile(r"\nsize[ \t]+(\d{1,18})[ \t,]+(\d{1,18})\b")


def check_size(rows: int, columns: int, span: Span) -> None:
    """Readers call this before they allocate anything."""
    if rows < 1 or columns < 1:
        raise InputError("the map has no cells", span, f"{rows} rows and {columns} columns")
    if rows * columns > MAX_CELLS:
        raise too_large(span, f"{rows:,} rows and {columns:,} columns")
    expect_input(rows * columns)


def too_large(span: Span | None, label: str = "") -> InputError:
    return InputError(f"the map is larger than the limit of {MAX_SIDE}x{MAX_SIDE} cells", span, label)


def check_paragraphs(source: Source) -> None:
    """Parsing millions of rows is slow, and counting their characters is not."""
    start = 0
    for gap in _GAP.finditer(source.text) if len(source.text) > MAX_CELLS else ():
        _check_rows(source, start, gap.start())
        start = gap.end()


def check_own_syntax(source: Source) -> None:
    """The same for the `grid` block and the `size` line of the planner's own syntax."""
    if size := _SIZE.search(source.text):
        check_size(int(size[1]), int(size[2]), span_at(source, size.start(1), len(size[1])))
    if (grid := _GRID.search(source.text)) and (end := _STATEMENT.search(source.text, grid.end())):
        _check_rows(source, grid.end(), end.start())


def _check_rows(source: Source, start: int, end: int) -> None:
    def cells(start: int, end: int) -> int:
        return end - start - sum(source.text.count(character, start, end) for character in '\n\t ,;"')

    if end - start <= MAX_CELLS or (count := cells(start, end)) <= MAX_CELLS:
        return
    if count <= MAX_CELLS + _TITLES:  # Only the lines that are as long as the middle one are surely rows.
        lengths = [len(line) for line in source.text[start:end].split("\n")]
        middle = len(lengths) // 2
        offset = start + sum(lengths[:middle]) + middle
        count = lengths.count(lengths[middle]) * cells(offset, offset + lengths[middle])
    if count > MAX_CELLS:
        raise too_large(span_at(source, start))
