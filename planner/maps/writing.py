"""Writes a map as text, and reads a legend backwards: from what a cell holds to its character.

The writers take a grid's `rows`, which are empty if the rules have no legend, and a `Map` that holds only what
those characters do not say: places, values, things and single cells' fields.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from planner.language.domain import Domain, Glyph, NumbersItem
from planner.language.tree import CELL, NONE, Type, Variable
from planner.maps.legend import fixed_default
from planner.maps.map import Item, Map, Value
from planner.maps.numbers import is_cell
from planner.maps.walls import drawing_of

_INDENT = "    "
_Key = TypeVar("_Key", bound=Hashable)


class CellFact(NamedTuple):
    """One thing that a character says. `kind` is field, place, thing or value."""

    kind: str
    name: str
    value: Hashable = None


Meaning: TypeAlias = frozenset[CellFact]


def meaning_of(domain: Domain, glyph: Glyph, letter: str = "") -> Meaning:
    """What a glyph says beyond the defaults. Give its `letter` to tell apart movers that are otherwise alike."""
    facts = [CellFact("place", name) for name in glyph.places]
    facts += [CellFact("value", name, value) for name, value in glyph.values.items()]
    for name, value in glyph.fields.items():
        if value != fixed_default(domain.fields[name]):
            facts.append(CellFact("field", name, value))
    for name, attributes in glyph.things.items():
        position = domain.things[name].position
        identity = letter if position and position.changes else ""
        facts.append(CellFact("thing", name, (identity, *sorted(attributes.items()))))
    return frozenset(facts)


def characters_by(meanings: Mapping[str, _Key], preferred: Iterable[str] = ()) -> dict[_Key, str]:
    """A character for each meaning, in the order of `meanings`: the first of `preferred` that has it, or its first."""
    chosen: dict[_Key, str] = {}
    for character in (*preferred, *meanings):
        chosen.setdefault(meanings[character], character)
    return {meaning: chosen[meaning] for meaning in meanings.values()}


def grid_text(heading: str, rows: Sequence[str], title: str | None = None) -> str:
    """A map that is only a grid, in the planner's own syntax. `heading` is its `map` line."""
    lines = [heading]
    if title and '"' not in title:
        lines.append(f'title "{title}"')
    needs_quotes = any(not row or row != row.strip() or row.startswith('"') for row in rows)
    lines += ["grid", *(f'{_INDENT}"{row}"' if needs_quotes else _INDENT + row for row in rows)]
    return _joined(lines)


def native_text(heading: str, rows: Sequence[str], map: Map) -> str:
    """Any map, in the planner's own syntax."""
    domain, drawn = map.domain, _drawn_walls(map.domain)
    if drawn:
        cells = range(map.rows * map.columns)
        east, south = ([map.patches.get(field.name, {}).get(cell, 0) for cell in cells] for field in drawn)
        head = grid_text(heading, drawing_of(rows, east, south))
    else:
        head = grid_text(heading, rows) if rows else f"{heading}\nsize {map.rows}, {map.columns}\n"
    lines = []
    for name, value in map.values.items():
        lines.append(f"{name} = {_literal(map, value, domain.declared(name).type)}")
    lines += [thing_line(map, name, item) for name, items in map.things.items() for item in items]
    for name in map.patches:
        if domain.fields[name] not in drawn:
            lines += _field_lines(rows, map, domain.fields[name])
    return head + _joined(lines)


def usual_text(rows: Sequence[str], map: Map) -> str | None:
    """A bare grid, or a file of numbers. None if that cannot hold the map."""
    if map.patches:
        return None
    if rows:
        return None if map.values or any(map.things.values()) else _joined(rows)
    items = {item for line in map.domain.numbers for item in line}
    given = {NumbersItem("value", name) for name in ("rows", "columns", *map.values)}
    for name, things in map.things.items():
        given |= {NumbersItem("attribute", name, key) for thing in things for key in thing.attributes}
    needed = {x for x in items if x.kind == "value" or (x.attribute and map.things.get(x.name))}
    return _joined(_number_lines(map)) if needed <= given <= items else None


def _joined(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _drawn_walls(domain: Domain) -> tuple[Variable, ...]:
    """The fields that a drawing of walls holds. Its corners and blanks must not be characters of the legend."""
    if domain.walls and domain.legend and {"+", " "}.isdisjoint([*domain.legend, *domain.outside]):
        return domain.walls
    return ()


def _number_lines(map: Map) -> Iterator[str]:
    values: dict[str, Value] = {**map.values, "rows": map.rows, "columns": map.columns}

    def numbers(item: NumbersItem, position: int) -> str:
        things = map.things.get(item.name, [])
        if item.kind == "count":
            return str(len(things))
        value = things[position].attributes[item.attribute] if item.attribute else values[item.name]
        assert isinstance(value, int)
        return f"{value // map.columns} {value % map.columns}" if is_cell(map.domain, item) else str(value)

    for items in map.domain.numbers:
        for position in range(len(map.things.get(items[0].name, ())) if items[0].attribute else 1):
            yield " ".join(numbers(item, position) for item in items)


def thing_line(map: Map, name: str, item: Item) -> str:
    given = [
        f"{key} = {_literal(map, item.attributes[key], attribute.type)}"
        for key, attribute in map.domain.things[name].attributes.items()
        if key in item.attributes and not (item.cells and key == "at")
    ]
    if item.cells:
        given.append(f"cells = {_literal(map, item.cells, CELL)}")
    return f"{name} {', '.join(given)}".rstrip()


def _field_lines(rows: Sequence[str], map: Map, field: Variable) -> list[str]:
    """A layer, or a line for each cell if the other cells' values are for the rules to work out."""
    name, given, default = field.name, map.patches[field.name], fixed_default(field)
    if default is None or field.type.kind == "cell":
        cells = [(*divmod(cell, map.columns), _literal(map, given[cell], field.type)) for cell in given]
        return [f"{name}[{row}, {column}] = {value}" for row, column, value in cells]
    said = {character: glyph.fields.get(name, default) for character, glyph in map.domain.legend.items()}
    values = [said[character] for row in rows for character in row] or [default] * (map.rows * map.columns)
    for cell, value in given.items():
        values[cell] = value
    words = {v: str(v) if field.type.kind == "bool" else _literal(map, v, field.type) for v in set(values)}
    layer = (values[start : start + map.columns] for start in range(0, len(values), map.columns))
    return [f"layer {name}", *(_INDENT + " ".join(words[value] for value in row) for row in layer)]


def _literal(map: Map, value: Value, type: Type) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(_literal(map, item, type) for item in value)}]"
    if value == NONE or type.kind not in ("cell", "thing"):
        return type.spelt(value)
    return str(value + 1 if type.kind == "thing" else divmod(value, map.columns))
