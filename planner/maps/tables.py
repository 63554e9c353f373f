"""Reads a table as a map: one word a cell, which is a cost, a wall or a cell of the legend."""

import csv
import math
import re
from array import array
from fractions import Fraction
from itertools import chain
from typing import TypeAlias

from planner.language.compiler import compile_rules
from planner.language.diagnostics import InputError, Source, Span, listed
from planner.language.domain import Domain
from planner.language.tree import Cost, Op, Variable, statements_in
from planner.maps.alphabet import Alphabet
from planner.maps.boards import Board
from planner.maps.legend import map_from_grid
from planner.maps.lines import Line
from planner.maps.map import Grid, Map, typecode_for
from planner.maps.obstacles import lay_walls, obstacle
from planner.maps.size import check_size
from planner.maps.syntax import quoted
from planner.maps.values import Written, encoded
from planner.maps.words import is_number, number_in, plain, uncommented, unwrapped

_INFINITE = re.compile(r"(?i)\+?inf(inity)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_BLACK_AND_WHITE = ({0, 1}, {0, 255})
_Numbers: TypeAlias = dict[str, int | Fraction]  # By their spelling.


class _Table:
    """The cells as they are written, without the labels of rows and columns."""

    def __init__(self, domain: Domain, source: Source, lines: list[Line], separator: str) -> None:
        self.source, self.lines, self.separator = source, lines, separator
        self.skipped = 0  # Columns on the left.
        self.rows = [_cells_in(source, line, self.separator) for line in self.lines]
        check_size(len(self.rows), max(map(len, self.rows)), Span(source, self.lines[0].number))
        while all(row[:1] == [""] for row in self.rows):
            self._drop_column()
        top, left = self.rows[0], [row[0] for row in self.rows[1:] if row]
        if left and top[:1] == [""] and _counts_up(top[1:]) and _counts_up(left):
            self.rows, self.lines = self.rows[1:], self.lines[1:]
            self._drop_column()
        for position, row in enumerate(self.rows):
            if len(row) != (width := len(self.rows[0])):
                title = f"this row has too {'few' if len(row) < width else 'many'} values"
                label = f"it has {len(row)}, but the first has {width}"
                hint = f"{domain.name} reads this file as a table, with one value for each cell"
                raise InputError(title, self.span(position, min(width, len(row))), label, hint)
        self.words = dict.fromkeys(chain.from_iterable(self.rows))  # Each spelling is read once.

    def _drop_column(self) -> None:
        self.rows = [row[1:] for row in self.rows]
        self.skipped += 1

    def value(self, word: str) -> int | Fraction:
        if (number := number_in(word)) is None:
            title = f"{quoted(word)} is not a number" if word else "this cell is empty"
            hint = "write `inf` for a wall, or name the walls with `--wall VALUE`"
            raise self.error(title, word, hint=hint)
        if _THOUSANDS.fullmatch(word) and ("," in word or self.separator == ";"):
            hint = "write it without the mark, or with more or fewer decimals"
            raise self.error(f"{quoted(word)} may have thousands, or decimals", word, hint=hint)
        return number

    def error(self, title: str, word: str, label: str = "", hint: str = "") -> InputError:
        span = next(self.span(at, row.index(word)) for at, row in enumerate(self.rows) if word in row)
        return InputError(title, span, label, hint)

    def span(self, row: int, column: int) -> Span:
        """Where a cell stands, or its row's end if it has too few."""
        line, end = self.lines[row], 0
        for position, cell in enumerate(_cells_in(self.source, line, self.separator)):
            start = max(end, line.text.find(cell or self.separator, end))
            if position == column + self.skipped:
                return Span(self.source, line.number, start + 1, max(1, len(cell)))
            end = start + len(cell)
        return Span(self.source, line.number, end + 1)


def _cells_in(source: Source, line: Line, separator: str) -> list[str]:
    """The words of a table's row."""
    text = unwrapped(line.text).replace("'", '"')
    if not separator:
        return list(text.strip())
    if separator == " ":
        return [word.strip('"') for word in text.strip(" \t,").split()]
    try:
        (row,) = csv.reader([text], delimiter=separator, skipinitialspace=True)
    except csv.Error as error:
        raise InputError("this is not a row of a table", Span(source, line.number), str(error)) from None
    while row and not row[-1]:
        row.pop()
    return [cell.strip() or cell[:1] for cell in row]  # A space in quotes may be a cell.


def _counts_up(words: list[str]) -> bool:
    return any(words == [str(first + step) for step in range(len(words))] for first in (0, 1))


def read_table(alphabet: Alphabet, source: Source, board: Board, separator: str) -> Map:
    domain, wall = alphabet.domain, alphabet.wall
    table = _Table(domain, source, board.rows, separator)
    cells, span = {word: plain(word) for word in table.words}, table.span(0, 0)
    in_legend = alphabet.cells.keys() >= set(cells.values()) and wall in (None, "none")
    has_letters = sum(map(is_number, cells)) <= sum(w in alphabet.cells and not is_number(w) for w in cells)
    if in_legend or alphabet.notation or ((has_letters or not domain.fields) and not wall):
        rows = alphabet.translated([[cells[word] for word in row] for row in table.rows], table.span)
        return map_from_grid(domain, Grid(rows, [line.number for line in table.lines], stride=0), span)
    top, left = table.rows[0], [row[0] for row in table.rows]
    # Costs may well be 1, 2, 3. They are more likely labels below the columns' names, or in a long first row.
    above = unwrapped(uncommented(source.line(span.line - 1))) if span.line > 1 and table.separator else ""
    has_header = bool(above.strip()) and 0 <= len(top) - len(re.findall(r"\w[\w.-]*", above)) <= 1
    suspect = left if has_header else top if len(top) > 4 and top[:2] != left[:2] else None
    edges = [edge for edge in (top, left) if edge[0] == "0" or edge is suspect]
    if not board.sized and len(left) > 1 and any(len(edge) > 2 and _counts_up(edge) for edge in edges):
        hint = "remove the numbering; if these are cells, put a line with the size above the table"
        raise InputError("these numbers may be cells, or may count the rows or columns", span, hint=hint)
    return _map_of_numbers(domain, table, wall)


def _map_of_numbers(domain: Domain, table: _Table, wall: str | None) -> Map:
    walls = {w for w in table.words if _INFINITE.fullmatch(w) or (wall and plain(w) == plain(wall))}
    values = {word: table.value(word) for word in table.words if word not in walls}
    fields = [field for field in domain.fields.values() if field.type.numeric and not field.derived]
    found = set(values.values())
    is_two_tone = {*found, number_in(wall or "")} in _BLACK_AND_WHITE or (walls and found == {0})
    if not fields and wall is None and found <= {0, 1}:
        walls, values = walls | {word for word in values if values[word] == 1}, {}
    elif (walls or wall) and len(found) < 2 and (not fields or is_two_tone):
        values = {}  # A maze, whose free cells keep their usual cost.
    elif len(fields) != 1:
        raise _unclear(domain, table, fields, values)
    elif wall is None and not walls and 0 in found and obstacle(domain) and _has_costs(domain):
        title = "0 may be a wall, or a cell that costs nothing"
        hint = "pass `--wall 0` if it is a wall, and `--wall none` if the table has no walls"
        if found in _BLACK_AND_WHITE:
            title = f"a table of 0 and {max(found)} may hold walls, or costs"
            hint = f"name the walls with `--wall 0` or `--wall {max(found)}`, or pass `--wall none`"
        raise table.error(title, next(word for word in values if values[word] == 0), hint=hint)
    result = Map(domain, len(table.rows), len(table.rows[0]), table.span(0, 0))
    if values:
        _lay_numbers(result, fields[0], table, values)
    if walls:
        lay_walls(result, bytes(word in walls for word in chain.from_iterable(table.rows)))
    return result


def _has_costs(domain: Domain) -> bool:
    statements = statements_in(domain.all_bodies)
    return any(isinstance(statement, Cost) and statement.value.op is not Op.CONST for statement in statements)


def _with_fractions(domain: Domain, field: Variable) -> Domain:
    """The rules with the field as a `number`. They do not say so themselves, since whole costs search faster."""
    declaration = re.compile(rf"(?m)^(cell[ \t]+{field.name}[ \t]*:)[^=#\n]+")
    return compile_rules(Source(domain.source.name, declaration.sub(r"\1 number ", domain.source.text)))


def _unclear(domain: Domain, table: _Table, fields: list[Variable], values: _Numbers) -> InputError:
    word = next((word for word in values if values[word] not in (0, 1)), table.rows[0][0])
    title, names = f"{domain.name} does not say what {quoted(word)} means", [field.name for field in fields]
    if not fields:
        return table.error(title, word, "no cell field holds numbers", "name the walls with `--wall VALUE`")
    hint = f"start the file with `map {domain.name}`, and indent the table under `layer FIELD`"
    return table.error(title, word, f"{listed(names, 'and')} all hold numbers", hint)


def _lay_numbers(map: Map, field: Variable, table: _Table, values: _Numbers) -> None:
    def meaning(word: str, value: int | Fraction) -> int:
        try:
            return encoded(map, Written(value, map.span), field.type, field.name)
        except InputError as error:
            title, _, label, hint, *_ = error.diagnostic
            hint = f"if it marks a wall, pass `--wall={word}`" if value < 0 else hint
            raise table.error(title, word, label, hint) from None

    if "fractions" in map.domain.formats and any(isinstance(value, Fraction) for value in values.values()):
        for word, value in values.items():  # The declared range still holds.
            meaning(word, math.floor(value) if value < 0 else math.ceil(value))
        map.domain = _with_fractions(map.domain, field)
        field = map.domain.fields[field.name]
    meanings = {word: meaning(word, value) for word, value in values.items()}
    for word, value in values.items():
        glyph = map.domain.legend.get(str(value))
        if glyph and glyph.fields not in ({}, {field.name: meanings[word]}):
            title = f"{quoted(word)} may be a value of `{field.name}`, or the legend's character"
            raise table.error(title, word, hint="give a `grid` and a `layer` instead")
    low, high = min(meanings.values()), max(meanings.values())
    cells = (meanings.get(word, high) for word in chain.from_iterable(table.rows))
    map.layers[field.name] = array(typecode_for(low, high), cells)
