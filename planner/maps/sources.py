"""Turns what a user gives as a map into a source: a file, text, a picture, or a table from Python."""

import os
import re
from numbers import Real
from typing import Any

from planner.language.diagnostics import InputError, Source
from planner.maps.formats import PICTURE, REFUSED, Bitmap, Matrix, not_read
from planner.maps.size import MAX_CELLS, too_large
from planner.maps.text import clean_source, read_file

_NETPBM = re.compile(r"(?i)\.p[bgpn]m$")  # Some are text, and `P1` could be a title.


def read_map_file(path: str | os.PathLike[str]) -> Source:
    """A map's file, or standard input for `-`."""
    return map_source(*read_file(path))


def map_source(content: str | bytes, name: str) -> Source:
    if not isinstance(content, str):
        for opening, (kind, hint) in REFUSED.items():
            if isinstance(opening, bytes) and content.startswith(opening):
                raise not_read(kind, hint, None, name)
        if re.match(PICTURE, content) or _NETPBM.search(name):
            return Bitmap(name, bytes(content))
    return clean_source(content, name)


def is_table(value: object) -> bool:
    """Whether a value from Python is a list of lists, an array or a data frame."""
    if isinstance(value, list | tuple):
        return not any(isinstance(row, str | bytes | os.PathLike) for row in value)
    return hasattr(value, "__array__") and not isinstance(value, str | bytes)


def table_source(table: Any) -> Source:
    """Numbers give a table, truth values give walls, and characters give a grid."""
    name = "<table>"
    if getattr(table, "size", 0) > MAX_CELLS:
        raise too_large(None)
    rows = _listed(table)
    rows = [_listed(row) for row in rows] if isinstance(rows, list) else []
    if not rows or not all(isinstance(row, list) and row for row in rows):
        raise InputError(
            "a table must be a list of rows, each a list of cells", hint="one row is `[[1, 2, 3]]`"
        )
    kinds = {type(cell) for row in rows for cell in row}
    if all(issubclass(kind, str) for kind in kinds) and all(len(cell) == 1 for row in rows for cell in row):
        return clean_source("\n".join(map("".join, rows)), name)
    if kinds == {bool} and len(set(map(len, rows))) == 1:
        pixels = b"".join(map(bytes, rows)).translate(bytes.maketrans(b"\0\1", b"\xff\0"))
        return Bitmap(name, b"P5 %d %d 255\n%b" % (len(rows[0]), len(rows), pixels))
    if others := [kind for kind in kinds if not issubclass(kind, Real)]:
        row, column = next(
            (r, c) for r, cells in enumerate(rows) for c, cell in enumerate(cells) if type(cell) in others
        )
        kind = type(rows[row][column]).__name__
        raise InputError(f"the cell at row {row}, column {column} must be a number, not `{kind}`")
    return Matrix(name, "\n".join(" ".join(map(_spelled, row)) for row in rows))


def _listed(value: Any) -> Any:
    if hasattr(value, "__array__"):
        return value.__array__().tolist()
    return list(value) if isinstance(value, list | tuple) else value


def _spelled(number: Real) -> str:
    return str(int(number) if isinstance(number, int) else float(number))
