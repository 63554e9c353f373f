"""Reads a table of numbers as a map: one number a cell, which is a cost, a wall or a digit of the legend."""

import re
from array import array
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, islice

from planner.language.diagnostics import InputError, Source, listed
from planner.language.domain import Domain
from planner.language.tree import Variable
from planner.maps.delimited import WORD, Table
from planner.maps.legend import map_from_grid, strangers
from planner.maps.map import Grid, Map, typecode_for
from planner.maps.obstacles import lay_walls, obstacle
from planner.maps.syntax import quoted
from planner.maps.values import Written, encoded

_NUMBERS_ALONE = re.compile(r"(?m)^(?=.*\d)[-+\d \t,;.\"eE()\[\]{}]+$")
_DIGITS_APART = re.compile(r"[ \t]*(?:\d+|\d(, |; |[ \t,;])(?:\d\1)*\d[,;]?)[ \t]*")
_HEAD = 4096  # Characters.
_SAMPLE = 50  # Lines.


def holds_table(domain: Domain, source: Source) -> bool:
    """Whether a file of mostly numbers is a table, rather than a grid in the domain's legend."""
    if not any(map(str.isdecimal, domain.legend)):
        lines = (line.strip() for line in source.text[:_HEAD].split("\n"))
        return not any(len(set(line)) > 1 and not strangers(domain).search(line) for line in lines)
    numeric: Iterator[str] = (found[0] for found in _NUMBERS_ALONE.finditer(source.text))
    first, second = next(numeric, ""), next(numeric, None)
    if second is None or len(WORD.findall(first)) == len(WORD.findall(second)):
        numeric = chain([first], numeric)  # Otherwise it is a size or a title.
    return any(
        strangers(domain).search(line.strip()) and not _DIGITS_APART.fullmatch(line)
        for line in chain(numeric, [second or ""])
    )


def looks_like_table(source: Source) -> bool:
    """Whether the first lines of numbers, a size aside, all have the same three or more."""
    lines = islice(_NUMBERS_ALONE.finditer(source.text), 1, _SAMPLE)
    widths = {len(WORD.findall(found[0])) for found in lines}
    return len(widths) == 1 and min(widths) > 2


def read_table(domain: Domain, source: Source) -> Map:
    table = Table(domain, source)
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


def _lay_numbers(map: Map, field: Variable, table: Table, values: dict[str, int | Fraction | None]) -> None:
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
