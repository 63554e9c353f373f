"""Writes rows as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from planner.system.files import OutputFile, PathLike

_FEWEST_COLUMNS = 9  # That any release has written in a table.
_FORMULA = re.compile(r"\s*[=+\-@]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Spreadsheet(OutputFile):
    """A CSV file. An earlier one is known by its header."""

    def __init__(
        self, path: PathLike, columns: Sequence[str], inputs: Iterable[str] = (), force: bool = False
    ) -> None:
        super().__init__(path, header_signature(columns), inputs, force)
        self._columns = columns

    def write_rows(self, rows: Iterable[Mapping[str, object]]) -> None:
        self.write(csv_bytes(self._columns, rows))


def header_signature(columns: Sequence[str]) -> bytes:
    """An earlier release may lack the last columns. With one added, such as marks, the file is no longer ours."""
    counts = range(min(_FEWEST_COLUMNS, len(columns)), len(columns) + 1)
    headers = "|".join(re.escape(",".join(columns[:count])) for count in counts)
    return rb"(?:\xef\xbb\xbf)?(?:%b)\r?\n" % headers.encode()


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
