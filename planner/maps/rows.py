"""Takes the margins, separators and trailing blanks off a grid's rows, where they are not cells."""

from collections.abc import Sequence

from planner.language.diagnostics import InputError, Source
from planner.maps.alphabet import Alphabet
from planner.maps.map import Grid
from planner.maps.walls import is_drawing

_SEPARATORS = (" ", "\t", ",", ";", ", ", "; ")


def tidy_grid(alphabet: Alphabet, rows: Sequence[str], lines: Sequence[int], column: int = 1) -> Grid:
    if is_drawing(alphabet.domain, rows):
        margin = margin_of(rows, " \t")
        return Grid([row[margin:].rstrip(" \t") for row in rows], lines, column + margin)
    blanks = "".join(blank for blank in " \t" if blank not in alphabet.legend)
    margin = margin_of(rows, blanks)
    rows = [_without_tail(row[margin:], blanks) for row in rows]
    for separator in () if alphabet.domain.is_hexagonal else _SEPARATORS:
        if separator[0] not in alphabet.legend and _separated(rows, separator):
            stride = len(separator) + 1
            return Grid([row[::stride] for row in rows], lines, column + margin, stride)
    if " " in alphabet.legend:
        rows = _without_stray_spaces(alphabet, rows)
    return Grid(rows, lines, column + margin)


def margin_of(rows: Sequence[str], blanks: str) -> int:
    """The length of the indentation that all rows share."""
    first, last = min(rows, default=""), max(rows, default="")
    margin = len(first) - len(first.lstrip(blanks))
    return next((at for at in range(margin) if first[at] != last[at]), margin)


def _without_tail(row: str, blanks: str) -> str:
    """Where a space is a cell, the tail starts at the first trailing tab."""
    tab = row.find("\t", len(row.rstrip(" \t"))) if "\t" in blanks else -1
    return (row if tab < 0 else row[:tab]).rstrip(blanks)


def _separated(rows: Sequence[str], separator: str) -> bool:
    """Whether the separator follows every cell but perhaps a row's last."""
    stride = len(separator) + 1
    return any(len(row) > stride for row in rows) and not any(
        row[at::stride].strip(character) for row in rows for at, character in enumerate(separator, 1)
    )


def _without_stray_spaces(alphabet: Alphabet, rows: list[str]) -> list[str]:
    """Spaces are cells, except past the grid's right edge."""
    visible = [row.rstrip(" ") for row in rows]
    width = max(map(len, visible), default=0)
    trimmed, is_uneven = [row[:width] for row in rows], len(set(map(len, rows))) > 1
    if "ragged" in alphabet.domain.formats:
        ends = {row[-1] for row in visible if alphabet.walls.intersection(row)}
        is_walled = bool(ends) and ends <= alphabet.walls
        return trimmed if is_walled or (is_uneven and min(map(len, visible)) == width) else rows
    if is_uneven:
        return trimmed
    # A grid that writes that cell another way, and has no space inside it, ends before the spaces.
    meaning = alphabet.legend[" "][:-1]
    others = [c for c, glyph in alphabet.legend.items() if c != " " and glyph[:-1] == meaning]
    if any(" " in row for row in trimmed) or not any(c in row for row in trimmed for c in others):
        return rows
    return trimmed


def refuse_unseen_columns(grid: Grid, source: Source) -> None:
    """A ragged grid has no right edge that would tell a column of spaces from an editor's stray ones."""
    if grid.rows[0].isspace() or grid.rows[-1].isspace():
        return  # It lies in open ground, which was written out on purpose.
    width = max(len(row.rstrip(" ")) for row in grid.rows)
    for number, row in enumerate(grid.rows):
        if len(row) > width:
            span = grid.span(source, number, width)._replace(length=len(row) - width)
            hint = "remove them; if they are cells, put each row in quotes, under the lines `map NAME` and `grid`"
            raise InputError("these spaces may be cells, or may be left over", span, hint=hint)
