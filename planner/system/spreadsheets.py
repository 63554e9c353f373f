"""Writes rows as CSV that is safe to open in a spreadsheet."""

import csv
import io
import os
import re
from collections.abc import Iterable, Mapping, Sequence

from planner.language.diagnostics import InputError
from planner.system.files import PathLike, write_file

_FORMULA = re.compile(r"\s*[=+\-@]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def protect_inputs(path: str, inputs: Iterable[str | None]) -> None:
    """Refuses a target that is one of the files being read."""
    if os.path.isfile(path) and any(f and os.path.isfile(f) and os.path.samefile(f, path) for f in inputs):
        raise InputError("`--csv` would overwrite an input", hint="name another file", file=path)


def write_csv(path: PathLike, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Writes the file whole or not at all."""
    write_file(path, csv_bytes(columns, rows))


def csv_bytes(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    """A header and one line for each row. A field that is missing or None is an empty cell."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(columns)
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    text = buffer.getvalue()
    # Excel reads UTF-8 only after a byte-order mark, which plain ASCII does not need.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="backslashreplace")


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        value = " ".join(map(str, value))
    if not isinstance(value, str):
        return value
    text = _CONTROL.sub(" ", value)
    return f"'{text}" if _FORMULA.match(text) else text  # The apostrophe keeps it from being run.
