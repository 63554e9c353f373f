"""Reads a grid through its domain's legend, with no Python work for an ordinary cell."""

import re
import sys
from array import array
from collections import Counter
from collections.abc import Iterator

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain, Glyph
from planner.language.tree import NONE, Op, Variable
from planner.maps import walls
from planner.maps.alphabet import other_than, own_alphabet, square_side
from planner.maps.map import Grid, Item, Map, Table, chunked, typecode_for
from planner.maps.pieces import join_pieces
from planner.maps.size import check_size
from planner.maps.syntax import given_twice

_ABSENT = 255  # The code of a cell that is off the map. A legend has fewer characters.


def map_from_grid(domain: Domain, grid: Grid, span: Span) -> Map:
    if domain.walls and walls.is_drawing(domain, grid.rows):
        grid, *sides = walls.read_drawing(domain, grid, span.source)
        result = _map_of_cells(domain, grid, span)
        for field, drawn in zip(domain.walls, sides, strict=True):
            marked = result.layers.get(field.name, drawn)  # The legend may put up walls too.
            result.layers[field.name] = array("b", map(max, drawn, marked))
        return result
    return _map_of_cells(domain, folded(grid) if "square" in domain.formats else grid, span)


def folded(grid: Grid) -> Grid:
    """A square board that is written on one line, row after row."""
    side = square_side(len(grid.rows[0])) if len(grid.rows) == 1 else 0
    if not side:
        return grid
    return grid._replace(rows=chunked(grid.rows[0], side), lines=[*grid.lines] * side, folded=True)


def _map_of_cells(domain: Domain, grid: Grid, span: Span) -> Map:
    columns = max(map(len, grid.rows), default=0)
    check_size(len(grid.rows), columns, span)
    result = Map(domain, len(grid.rows), columns, span)
    result.grid = grid
    _check_rows(domain, grid, span.source)
    coding = {ord(character): code for code, character in enumerate(domain.legend)}
    coding |= dict.fromkeys(map(ord, domain.outside), _ABSENT)
    padding = bytes([_ABSENT])
    codes = b"".join(row.translate(coding).encode("latin-1").ljust(columns, padding) for row in grid.rows)
    if _ABSENT in codes:
        result.present = codes.translate(b"\1" * _ABSENT + b"\0")
    used = {code: glyph for code, glyph in enumerate(domain.legend.values()) if code in codes}
    for field in domain.fields.values():
        _fill_field(result, field, codes, used)
    marked = [code for code, glyph in used.items() if glyph.places or glyph.things or glyph.values]
    characters = list(domain.legend)
    for cell in _cells_of(codes, marked):
        _mark(result, characters[codes[cell]], cell)
    join_pieces(result)
    return result


def _check_rows(domain: Domain, grid: Grid, source: Source) -> None:
    unknown = other_than("".join([*domain.legend, *domain.outside]))
    for row, text in enumerate(grid.rows):
        if found := unknown.search(text):
            titular = row == 0 and len(unknown.findall(text[:100])) > 1
            raise own_alphabet(domain).unknown(found[0], grid.span(source, row, found.start()), titular)
    if "ragged" not in domain.formats:
        widths = list(map(len, grid.rows))
        usual, hint = Counter(widths).most_common(1)[0][0], "all rows must be equally long"
        if " " in domain.legend:
            hint += (
                "; a space is a cell here, so look for spaces that an editor added or trimmed at a row's end"
            )
        check_widths(grid, source, usual, f"row {widths.index(usual)} has", hint)


def check_widths(grid: Grid, source: Source, width: int, reason: str, hint: str = "") -> None:
    for row, text in enumerate(grid.rows):
        if len(text) != width:
            title = f"this row is too {'short' if len(text) < width else 'long'}"
            span = grid.span(source, row, min(len(text), width))
            raise InputError(title, span, f"{len(text)} cells, but {reason} {width}", hint)


def _cells_of(codes: bytes, wanted: list[int]) -> Iterator[int]:
    if wanted:
        for found in re.finditer(b"[" + re.escape(bytes(wanted)) + b"]", codes):
            yield found.start()


def _fill_field(result: Map, field: Variable, codes: bytes, used: dict[int, Glyph]) -> None:
    said = {code: glyph.fields[field.name] for code, glyph in used.items() if field.name in glyph.fields}
    if not said:
        return
    default = min(said.values()) if len(said) == len(used) and not result.present else fixed_default(field)
    if default is None:
        result.patches[field.name] = {cell: said[codes[cell]] for cell in _cells_of(codes, list(said))}
    else:
        result.layers[field.name] = table_from_codes(codes, [said.get(code, default) for code in range(256)])


def fixed_default(field: Variable) -> int | None:
    """What a field holds where the map is silent, if that is the same for every cell of every map."""
    if field.initial:
        return field.initial.value if field.initial.op is Op.CONST else None
    if field.type.optional:
        return NONE
    if not field.type.bounds:
        return 0
    values = field.type.fixed_values()
    return None if values is None else 0 if 0 in values else values.start


def table_from_codes(codes: bytes, values: list[int]) -> Table:
    """`values[code]` for each code. Wide values are translated a byte at a time."""
    table = array(typecode_for(min(values), max(values)))
    width = table.itemsize
    spelled = [value.to_bytes(width, sys.byteorder, signed=True) for value in values]
    data = bytearray(len(codes) * width)
    for offset in range(width):
        data[offset::width] = codes.translate(bytes(value[offset] for value in spelled))
    table.frombytes(data)
    return table


def _mark(result: Map, character: str, cell: int) -> None:
    glyph, span = result.domain.legend[character], result.cell_span(cell)
    for name, value in (*((place, cell) for place in glyph.places), *glyph.values.items()):
        if result.values.setdefault(name, value) != value:
            raise given_twice(name, span, result.spans[name])
        result.spans.setdefault(name, span)
    for name, attributes in glyph.things.items():
        position = result.domain.things[name].position
        assert position
        result.things.setdefault(name, []).append(Item({**attributes, position.name: cell}, span, character))
