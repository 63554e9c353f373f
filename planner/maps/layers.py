"""The indented blocks of the project's own syntax: a grid, and layers of values."""

from array import array

from lark import Token

from planner.language.diagnostics import InputError, Span
from planner.language.domain import Domain
from planner.language.tree import Variable
from planner.maps.alphabet import own_alphabet
from planner.maps.map import Grid, Map, Table, typecode_for
from planner.maps.rows import margin_of, tidy_grid
from planner.maps.values import Written, encoded
from planner.maps.words import WORD, number_in

_LOOKAHEAD = 5


def _line(row: Token) -> int:
    """A row's token starts with the line break before it."""
    return (row.line or 0) + 1


def block_grid(domain: Domain, rows: list[Token]) -> Grid:
    texts, lines = [row[1:] for row in rows], [_line(row) for row in rows]
    margin = margin_of(texts, " \t")
    texts = [text[margin:].rstrip(" \t") for text in texts]
    if all(len(text) > 1 and text[0] == text[-1] == '"' for text in texts):
        return Grid([text[1:-1] for text in texts], lines, margin + 2)
    if " " in domain.legend and "ragged" not in domain.formats and any(" " in text for text in texts):
        width = max(map(len, texts))
        texts = [text.ljust(width) for text in texts]
    return tidy_grid(own_alphabet(domain), texts, lines, margin + 1)


def refuse_lost_rows(map: Map, grid: Grid) -> None:
    """A row that starts with `#` and has slipped out of its block would pass for a comment."""
    last = grid.lines[-1]
    following = map.source.text.split("\n", last + _LOOKAHEAD)[last:][:_LOOKAHEAD]
    for number, text in enumerate(following, last + 1):
        row = text.strip()
        if row and not row.startswith("#"):
            return
        alike = len(row) == map.columns or (row and text[0] != "#")
        if alike and not own_alphabet(map.domain).strangers.search(row):
            span = Span(map.source, number, text.index("#") + 1, len(row))
            hint = "indent every row of the grid, with no empty line among them"
            raise InputError("this looks like a row, but it is outside the grid", span, hint=hint)


def values_in(row: str) -> list[str]:
    return WORD.findall(row.partition("#")[0])


def read_layer(map: Map, field: Variable, rows: list[Token]) -> Table:
    rows = [row for row in rows if not row.lstrip().startswith("#")]
    if len(rows) != map.rows:
        span = Span(map.source, _line(rows[min(map.rows, len(rows) - 1)])) if rows else map.spans[field.name]
        title = f"the layer has too {'few' if len(rows) < map.rows else 'many'} rows"
        raise InputError(title, span, f"it has {len(rows)}, but the map has {map.rows}")
    table = array("b")
    meanings: dict[str, int] = {}  # Each spelling is read once, however many cells have it.
    for position, row in enumerate(rows):
        words = values_in(row)
        width = len(map.grid.rows[position]) if map.grid else map.columns
        if len(words) != width:
            title = f"this row has too {'few' if len(words) < width else 'many'} values"
            label = f"it has {len(words)}, but the map's row has {width} cells"
            raise InputError(title, _span(map, row, width), label)
        if not meanings.keys() >= set(words):
            _learn(map, field, row, meanings)
        values = [meanings[word] for word in words] or [0]
        typecode = max(table.typecode, typecode_for(min(values), max(values)))  # b, i and q sort by width.
        table = table if typecode == table.typecode else array(typecode, table)
        table.fromlist(values + values[:1] * (map.columns - len(values)))
    return table


def _learn(map: Map, field: Variable, row: Token, meanings: dict[str, int]) -> None:
    for found in WORD.finditer(row.partition("#")[0]):
        if (word := found[0]) not in meanings:
            value = word if (number := number_in(word)) is None else number
            span = Span(map.source, _line(row), found.start(), len(word))
            meanings[word] = encoded(map, Written(value, span), field.type, field.name)


def _span(map: Map, row: Token, column: int) -> Span:
    """Where a value stands in its row, or the row's end if it has too few."""
    text = row[1:].partition("#")[0]
    for position, word in enumerate(WORD.finditer(text)):
        if position == column:
            return Span(map.source, _line(row), word.start() + 1, len(word[0]))
    return Span(map.source, _line(row), len(text.rstrip()) + 1)
