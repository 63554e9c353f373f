"""Reads a table of numbers, as a spreadsheet, NumPy or Python's `print` saves it: one number a cell."""

import csv
import re
from array import array
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, islice, pairwise

from planner.language.diagnostics import InputError, Source, Span, listed
from planner.language.domain import Domain
from planner.language.tree import Variable
from planner.maps.boards import is_size, rows_after_gap, without_size_line
from planner.maps.formats import Matrix
from planner.maps.legend import map_from_grid, strangers
from planner.maps.lines import Kind, Line
from planner.maps.map import Grid, Map, typecode_for
from planner.maps.obstacles import obstacle
from planner.maps.pictures import lay_walls
from planner.maps.size import check_size
from planner.maps.syntax import quoted
from planner.maps.values import Written, encoded

_NUMBER = re.compile(r"[-+]?(\d{1,30}([.,]\d{0,30})?|\.\d{1,30})([eE][-+]?\d\d?)?")
_INFINITE = re.compile(r"(?i)\+?inf(inity)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_COMMENT = re.compile(r"(?:^|(?<=[ \t]))(?:#(?![A-Z/]+[!?\d])|//|%).*|^;.*[^\W\d].*|^sep=.$")
_PYTHON = re.compile(r"^[ \t]*\w+[ \t]*=|(\w+\.)?array\(|dtype=[\w.]+|[][(){}]")
_NEXT_ROW = re.compile(r"(?<=[])}])[ \t,]*(?=[\[({])")
_WORD = re.compile(r'[^\s,;"]+')
_NUMBERS_ALONE = re.compile(r"(?m)^(?=.*\d)[-+\d \t,;.\"eE()\[\]{}]+$")
_DIGITS_APART = re.compile(r"[ \t]*(?:\d+|\d(, |; |[ \t,;])(?:\d\1)*\d[,;]?)[ \t]*")
_HEAD = 4096
_SAMPLE = 50


def holds_table(domain: Domain, source: Source) -> bool:
    """Whether a file of mostly numbers is a table, rather than a grid in the domain's legend."""
    if not any(map(str.isdecimal, domain.legend)):
        lines = (line.strip() for line in source.text[:_HEAD].split("\n"))
        return not any(len(set(line)) > 1 and not strangers(domain).search(line) for line in lines)
    numeric: Iterator[str] = (found[0] for found in _NUMBERS_ALONE.finditer(source.text))
    first, second = next(numeric, ""), next(numeric, None)
    if second is None or len(_WORD.findall(first)) == len(_WORD.findall(second)):
        numeric = chain([first], numeric)  # Otherwise it is a size or a title.
    return any(
        strangers(domain).search(line.strip()) and not _DIGITS_APART.fullmatch(line)
        for line in chain(numeric, [second or ""])
    )


def looks_like_table(source: Source) -> bool:
    """Whether the first lines of numbers, a size aside, all have the same three or more."""
    lines = islice(_NUMBERS_ALONE.finditer(source.text), 1, _SAMPLE)
    widths = {len(_WORD.findall(found[0])) for found in lines}
    return len(widths) == 1 and min(widths) > 2


def read_table(domain: Domain, source: Source) -> Map:
    table = _Table(domain, source)
    rows, columns = len(table.rows), len(table.rows[0])
    result = Map(domain, rows, columns, table.span(0, 0))
    words = dict.fromkeys(chain.from_iterable(table.rows))  # Each spelling is read once.
    values = {word: table.value(word) for word in words}
    if all(str(value) in domain.legend for value in values.values()):
        texts = ["".join(str(values[word]) for word in row) for row in table.rows]
        return map_from_grid(
            domain, Grid(texts, [line.number for line in table.lines], stride=0), result.span
        )
    fields = [field for field in domain.fields.values() if field.type.numeric and not field.derived]
    binary = set(values.values()) <= {0, 1}
    if binary and not fields:
        lay_walls(result, bytes(values[word] == 1 for word in chain.from_iterable(table.rows)))
    elif len(fields) != 1:
        names = listed([field.name for field in fields], "and")
        label = f"{names} all hold numbers" if fields else "no cell field holds numbers"
        word = next((word for word in words if values[word] not in (0, 1)), table.rows[0][0])
        hint = f"start the file with `map {domain.name}`, and indent the table under `layer FIELD`"
        title = f"{domain.name} does not say what {quoted(word)} means"
        raise InputError(title, table.place_of(word), label, hint if fields else "")
    elif binary and len(set(values.values())) == 2 and (wall := obstacle(domain)):
        hint = (
            f"start the file with `map {domain.name}`, and indent the table under `layer {wall[0]}` or "
            f"`layer {fields[0].name}`; from Python, give walls as `True` and `False`"
        )
        raise InputError("a table of 0 and 1 may hold walls, or costs", result.span, hint=hint)
    else:
        _lay_numbers(result, fields[0], table, values)
    return result


def _lay_numbers(
    map: Map, field: Variable, table: "_Table", values: dict[str, int | Fraction | None]
) -> None:
    meanings = {}
    for word, value in values.items():
        if value is None:
            continue
        try:
            meanings[word] = encoded(map, Written(value, map.span), field.type, field.name)
        except InputError as error:
            title, _, label, hint, *_ = error.diagnostic
            raise InputError(title, table.place_of(word), label, hint) from None
        glyph = map.domain.legend.get(str(value))
        if glyph and glyph.fields not in ({}, {field.name: meanings[word]}):
            title = f"{quoted(word)} may be a value of `{field.name}`, or the legend's character"
            raise InputError(title, table.place_of(word), hint="give a `grid` and a `layer` instead")
    low, high = min(meanings.values(), default=0), max(meanings.values(), default=0)
    if len(meanings) < len(values):
        lay_walls(map, bytes(word not in meanings for word in chain.from_iterable(table.rows)))
    cells = (meanings.get(word, high) for word in chain.from_iterable(table.rows))
    map.layers[field.name] = array(typecode_for(low, high), cells)


class _Table:
    """The cells as they are written, without titles, a size line or the labels of rows and columns."""

    def __init__(self, domain: Domain, source: Source) -> None:
        self.source = source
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
            words = _WORD.findall(line.text)
            return len(words) == len(_WORD.findall(row.text)) > 2 and bool(_NUMBER.fullmatch(words[0]))

        first -= first > 0 and continues(lines[first - 1], lines[first])
        last += last + 1 < len(lines) and continues(lines[last + 1], lines[last])
        return lines[first : last + 1]

    def _filled_lines(self) -> Iterator[Line]:
        for number, text in enumerate(self.source.text.split("\n"), 1):
            text = _COMMENT.sub("", text)
            starts = [0, *(found.end() for found in _NEXT_ROW.finditer(text)), len(text)]
            for start, end in pairwise(starts):
                row = " " * min(start, _HEAD) + _PYTHON.sub(
                    lambda found: " " * len(found[0]), text[start:end]
                )
                if words := [found[0] for found in islice(_WORD.finditer(row), _SAMPLE)]:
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
                len(_WORD.findall(line.text))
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
        for position in range(len(self.lines) - 1):
            if self._gap_after(position):
                raise rows_after_gap(self.source, self.lines[position], self.lines[position + 1])

    def _gap_after(self, position: int) -> bool:
        """Whether an empty line follows a row. A comment is none."""
        between = range(self.lines[position].number + 1, self.lines[position + 1].number)
        return any(not _WORD.search(self.source.line(number)) for number in between)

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
