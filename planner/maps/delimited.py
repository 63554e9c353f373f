"""Splits a table of numbers into its cells, as a spreadsheet, NumPy or Python's `print` saves it."""

import csv
import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, pairwise

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.maps.boards import is_size, rows_after_gap, without_size_line
from planner.maps.formats import Matrix
from planner.maps.lines import Kind, Line
from planner.maps.size import check_size
from planner.maps.syntax import quoted

_NUMBER = re.compile(r"[-+]?(\d{1,30}([.,]\d{0,30})?|\.\d{1,30})([eE][-+]?\d\d?)?")
_INFINITE = re.compile(r"(?i)\+?inf(inity)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_COMMENT = re.compile(r"(?:^|(?<=[ \t]))(?:#(?![A-Z/]+[!?\d])|//|%).*|^;.*[^\W\d].*|^sep=.$")
_PYTHON = re.compile(r"^[ \t]*\w+[ \t]*=|(\w+\.)?array\(|dtype=[\w.]+|[][(){}]")
_NEXT_ROW = re.compile(r"(?<=[])}])[ \t,]*(?=[\[({])")
WORD = re.compile(r'[^\s,;"]+')
_SAMPLE = 50  # Words of a line that are enough to judge it by.
_INDENT = 4096  # Past this, rows that share a line lose their place in it.


class Table:
    """The cells as they are written, without titles, a size line or the labels of rows and columns."""

    def __init__(self, domain: Domain, source: Source) -> None:
        self.source, self.texts = source, source.text.split("\n")
        self.lines = self._row_lines()
        self.separator = next((mark for mark in ";\t," if mark in self.lines[-1].text.strip(" \t,")), " ")
        self.skipped = 0  # Columns on the left.
        self.rows = [self._cells(line) for line in self.lines]
        check_size(len(self.rows), max(map(len, self.rows)), Span(source, self.lines[0].number))
        while all(row[:1] == [""] for row in self.rows):
            self._drop_column()
        if not isinstance(source, Matrix):
            self._drop_headings()
        for position, row in enumerate(self.rows):
            if len(row) != (width := len(self.rows[0])):
                title = f"this row has too {'few' if len(row) < width else 'many'} values"
                label = f"it has {len(row)}, but the first has {width}"
                hint = f"{domain.name} reads a file of numbers as a table, with one number for each cell"
                raise InputError(title, self.span(position, min(width, len(row))), label, hint)

    def _row_lines(self) -> list[Line]:
        lines = list(self._filled_lines())
        at = [position for position, line in enumerate(lines) if line.kind is Kind.ROW]
        if not at:
            raise InputError("there is no table of numbers here", Span(self.source, 1))
        first, last = at[0], at[-1]

        def continues(line: Line, row: Line) -> bool:
            """A line that starts with a number, and has as many words as a row, is a mistyped row."""
            words = WORD.findall(line.text)
            return len(words) == len(WORD.findall(row.text)) > 2 and bool(_NUMBER.fullmatch(words[0]))

        first -= first > 0 and continues(lines[first - 1], lines[first])
        last += last + 1 < len(lines) and continues(lines[last + 1], lines[last])
        return lines[first : last + 1]

    def _filled_lines(self) -> Iterator[Line]:
        for number, text in enumerate(self.texts, 1):
            text = _COMMENT.sub("", text)
            starts = [0, *(found.end() for found in _NEXT_ROW.finditer(text)), len(text)]
            for start, end in pairwise(starts):
                row = " " * min(start, _INDENT) + _PYTHON.sub(
                    lambda found: " " * len(found[0]), text[start:end]
                )
                if words := [found[0] for found in islice(WORD.finditer(row), _SAMPLE)]:
                    numbers = sum(
                        bool(_NUMBER.fullmatch(word) or _INFINITE.fullmatch(word)) for word in words
                    )
                    is_row = 2 * numbers > len(words) or isinstance(self.source, Matrix)
                    yield Line(
                        number, row, Kind.ROW if is_row or _is_cells(words, numbers, row) else Kind.PROSE
                    )

    def _cells(self, line: Line) -> list[str]:
        if self.separator == " ":
            return [word.strip('"') for word in line.text.strip(" \t,").split()]
        try:
            (row,) = csv.reader([line.text], delimiter=self.separator, skipinitialspace=True)
        except csv.Error as error:
            raise InputError(
                "this is not a row of a table", Span(self.source, line.number), str(error)
            ) from None
        cells = list(map(str.strip, row))
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def _drop_column(self) -> None:
        self.rows = [row[1:] for row in self.rows]
        self.skipped += 1

    def _drop_headings(self) -> None:
        def width(line: Line) -> int:
            return (
                len(WORD.findall(line.text))
                if line is self.lines[0]
                else len(self._cells(line)) - self.skipped
            )

        apart = len(self.lines) > 1 and is_size(self.lines[0]) and self._gap_after(0)
        lines = self.lines[apart:]
        kept = without_size_line(self.source, lines, width, *self.lines[:apart])
        sized = len(kept) < len(self.lines)
        self.rows, self.lines = self.rows[-len(kept) :], kept
        top, left = self.rows[0], [row[0] for row in self.rows if row]
        if len(self.rows) > 1 and top[:1] == [""] and _counts_up(top[1:]) and _counts_up(left[1:]):
            self.rows, self.lines = self.rows[1:], self.lines[1:]
            self._drop_column()
        elif (
            not sized
            and len(self.rows) > 1
            and any(len(row) > 2 and row[0] == "0" and _counts_up(row) for row in (top, left))
        ):
            hint = "remove the numbering; if these are cells, put a line with the size above the table"
            raise InputError(
                "these numbers may be cells, or may count the rows or columns", self.span(0, 0), hint=hint
            )
        gaps = [position for position in range(len(self.lines) - 1) if self._gap_after(position)]
        double_spaced = len(gaps) == len(self.lines) - 1 > 1
        if gaps and not sized and not double_spaced:  # A row may be missing, or a second table may follow.
            raise rows_after_gap(self.source, self.lines[gaps[0]], self.lines[gaps[0] + 1])

    def _gap_after(self, position: int) -> bool:
        """Whether an empty line follows a row. A comment is none."""
        between = range(self.lines[position].number + 1, self.lines[position + 1].number)
        return any(not WORD.search(self.texts[number - 1]) for number in between)

    def value(self, word: str) -> int | Fraction | None:
        """`None` stands for infinity."""
        if _INFINITE.fullmatch(word):
            return None
        if not _NUMBER.fullmatch(word):
            title = f"{quoted(word)} is not a number" if word else "this cell is empty"
            raise InputError(title, self.place_of(word), hint="write `inf` for a wall")
        if _THOUSANDS.fullmatch(word) and ("," in word or self.separator == ";"):
            hint = "write it without the mark, or with more or fewer decimals"
            raise InputError(
                f"{quoted(word)} may have thousands, or decimals", self.place_of(word), hint=hint
            )
        value = Fraction(word.replace(",", "."))
        return int(value) if value.denominator == 1 else value

    def place_of(self, word: str) -> Span:
        return next(self.span(at, row.index(word)) for at, row in enumerate(self.rows) if word in row)

    def span(self, row: int, column: int) -> Span:
        """Where a cell stands, or its row's end if it has too few."""
        line, end = self.lines[row], 0
        for position, cell in enumerate(self._cells(line)):
            start = max(end, line.text.find(cell or self.separator, end))
            if position == column + self.skipped:
                return Span(self.source, line.number, start + 1, max(1, len(cell)))
            end = start + len(cell)
        return Span(self.source, line.number, end + 1)


def _is_cells(words: list[str], numbers: int, text: str) -> bool:
    """Whether a line with few numbers is still a row, as `5,x` is and `Level 5` is not."""
    return numbers > 0 and len(words) > 1 and not re.search(r"\w \w", text)


def _counts_up(words: list[str]) -> bool:
    return any(words == [str(first + step) for step in range(len(words))] for first in (0, 1))
