"""Turns what a user gives as a map into a source: a file, text, a picture, or a table from Python."""

import os
import re
from numbers import Real
from typing import Any

from planner.language.diagnostics import InputError, Source
from planner.maps.formats import Bitmap, Matrix, not_read
from planner.maps.size import MAX_CELLS, too_large
from planner.maps.text import clean_source, read_file

_PICTURE = re.compile(
    rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|BM....\0\0\0\0|II\*\0|MM\0\*|RIFF....WEBP"
    rb"|P[456]\s(?:#[^\n]*\n|\s)*\d+\s+\d+\s[^\0\x80-\xff]{0,200}[\0\x80-\xff]",
    re.DOTALL,
)
_NETPBM = re.compile(r"(?i)\.p[bgpn]m$")  # Some are text, and `P1` could be a title.
_OTHER_FILES = {
    b"PK\3\4": ("a zip archive or a spreadsheet", "unpack an archive; save a sheet as CSV"),
    b"\xd0\xcf\x11\xe0": ("an office document", "save it as plain text, or as CSV"),
    b"{\\rtf": ("rich text", "save it as plain text"),
    b"%PDF-": ("a PDF document", "copy the map into a text file"),
    b"\x1f\x8b": ("a gzip archive", "unpack it first"),
    b"\x93NUMPY": ("a NumPy file", "pass `numpy.load(path)` to `planner.load`, or save it as CSV"),
}


def read_map_file(path: str | os.PathLike[str]) -> Source:
    """A map's file, or standard input for `-`."""
    return map_source(*read_file(path))


def map_source(content: str | bytes, name: str) -> Source:
    if not isinstance(content, str):
        if _PICTURE.match(content) or _NETPBM.search(name):
            from planner.maps.pictures import decode_picture

            return decode_picture(content, name)
        for signature, (kind, hint) in _OTHER_FILES.items():
            if content.startswith(signature):
                raise InputError(not_read(kind), hint=hint, file=name)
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
        return Bitmap(name, "\n".join("".join(".#"[cell] for cell in row) for row in rows))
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
