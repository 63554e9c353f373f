"""Writes a draft as a file: in the domain's usual format if that can hold it, else in the project's own."""

import os
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from planner.generator.draft import Draft
from planner.language.diagnostics import InputError
from planner.language.domain import Domain, NumbersItem
from planner.language.tree import CELL, NONE, SCALE, Type
from planner.loading import loads
from planner.loading.domains import bundled_domains, bundled_source
from planner.maps.legend import fixed_default
from planner.maps.map import Value
from planner.maps.numbers import is_cell
from planner.maps.walls import drawing_of
from planner.model.problem import Problem

_INDENT = "    "


class Writer:
    """Every map can be solved as it stands: unless it will be recognised, its first line names its rules."""

    def __init__(self, domain: Domain, folder: str | None) -> None:
        name, file = domain.name, domain.source.name
        # An edited copy of bundled rules must be named by its file, or the map would get the originals.
        bundled = name in bundled_domains() and bundled_source(name).text == domain.source.text
        self._recognised = bundled and "by_name" not in domain.formats
        if bundled:
            self._heading = f"map {name}"
        elif os.path.isfile(file) and '"' not in os.path.abspath(file):
            self._heading = f'map "{_path_from(folder, file)}"'
        else:
            self._heading = f"{domain.source.text.strip()}\n\nmap"

    def read_back(self, draft: Draft) -> Problem:
        """The problem is read from the text, so what is proved is the file itself."""
        if self._recognised and (text := usual_text(draft)):
            with suppress(InputError):  # Rows of spaces, say, may not survive as a bare grid.
                problem = loads(text, domain=draft.domain)
                if problem.map.grid is None or list(problem.map.grid.rows) == grid_rows(draft):
                    return problem
        return loads(native_text(draft, self._heading), domain=draft.domain)


def _path_from(folder: str | None, file: str) -> str:
    """Relative if it can be, so that the maps and their rules can be handed out together."""
    path = os.path.abspath(file)
    if folder is not None:
        with suppress(ValueError):  # They are on different drives.
            path = os.path.relpath(os.path.realpath(file), os.path.realpath(folder))
    return path.replace(os.sep, "/")


def grid_rows(draft: Draft) -> list[str]:
    cells, width = draft.characters, draft.columns
    return ["".join(cells[start : start + width]) for start in range(0, len(cells), width)]


def usual_text(draft: Draft) -> str | None:
    map = draft.map
    if map.patches:
        return None
    if draft.domain.legend:
        extras = map.values or any(map.things.values())
        return None if extras else "\n".join([*grid_rows(draft), ""])
    items = {item for line in draft.domain.numbers for item in line}
    given = {NumbersItem("value", name) for name in ("rows", "columns", *map.values)}
    for name, things in map.things.items():
        given |= {NumbersItem("attribute", name, key) for thing in things for key in thing.attributes}
    unsaid = [
        item
        for item in items - given
        if item.kind == "value" or (item.attribute and map.things.get(item.name))
    ]
    return "".join(_number_lines(draft)) if given <= items and not unsaid else None


def _number_lines(draft: Draft) -> Iterator[str]:
    map = draft.map
    values: dict[str, Value] = {**map.values, "rows": map.rows, "columns": map.columns}

    def spelled(item: NumbersItem, position: int) -> str:
        things = map.things.get(item.name, [])
        if item.kind == "count":
            return str(len(things))
        value = things[position].attributes[item.attribute] if item.attribute else values[item.name]
        assert isinstance(value, int)
        return f"{value // map.columns} {value % map.columns}" if is_cell(draft.domain, item) else str(value)

    for items in draft.domain.numbers:
        for position in range(len(map.things.get(items[0].name, ())) if items[0].attribute else 1):
            yield " ".join(spelled(item, position) for item in items) + "\n"


def native_text(draft: Draft, heading: str) -> str:
    domain, map = draft.domain, draft.map
    lines = [heading]
    # A drawing's corners and blanks must not be characters of the legend.
    drawn = (
        domain.walls if domain.legend and {"+", " "}.isdisjoint([*domain.legend, *domain.outside]) else None
    )
    if domain.legend:
        rows = grid_rows(draft)
        if drawn:
            sides = [
                [map.patches.get(field.name, {}).get(cell, 0) for cell in range(len(draft.use))]
                for field in drawn
            ]
            rows = drawing_of(rows, *sides)
        quote = '"' * any(row[0] in ' \t"' or row[-1] in " \t" for row in rows)
        lines += ["grid", *(f"{_INDENT}{quote}{row}{quote}" for row in rows)]
    else:
        lines.append(f"size {map.rows}, {map.columns}")
    for name, value in map.values.items():
        lines.append(
            f"{name} = {_spelled(draft, value, (domain.givens.get(name) or domain.variables[name]).type)}"
        )
    for name, items in map.things.items():
        types = domain.things[name].attributes
        for item in items:
            given = [
                f"{key} = {_spelled(draft, item.attributes[key], types[key].type)}"
                for key in types
                if key in item.attributes and not (item.cells and key == "at")
            ]
            given += [f"cells = {_spelled(draft, item.cells, CELL)}"] if item.cells else []
            lines.append(f"{name} {', '.join(given)}".rstrip())
    for name in map.patches:
        lines += [] if domain.fields[name] in (drawn or ()) else _field_lines(draft, name)
    return "\n".join([*lines, ""])


def _field_lines(draft: Draft, name: str) -> list[str]:
    """A layer, or a line for each cell if the other cells' values are for the rules to work out."""
    field, drawn = draft.domain.fields[name], draft.map.patches[name]
    default = fixed_default(field)
    if default is None or field.type.kind == "cell":
        cells = [(*divmod(cell, draft.columns), _spelled(draft, v, field.type)) for cell, v in drawn.items()]
        return [f"{name}[{row}, {column}] = {value}" for row, column, value in cells]
    said = {c: glyph.fields.get(name, default) for c, glyph in draft.domain.legend.items()} | {"": default}
    values = [drawn.get(cell, said[character]) for cell, character in enumerate(draft.characters)]
    words = {v: str(v) if field.type.kind == "bool" else _spelled(draft, v, field.type) for v in set(values)}
    rows = (values[start : start + draft.columns] for start in range(0, len(values), draft.columns))
    return [f"layer {name}", *(_INDENT + " ".join(map(words.__getitem__, row)) for row in rows)]


def _spelled(draft: Draft, value: Value, type: Type) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(_spelled(draft, item, type) for item in value)}]"
    if value == NONE and type.nullable:
        return "none"
    if type.values or type.kind == "bool":
        return (type.values or ("false", "true"))[value]
    if type.kind == "cell":
        return str(divmod(value, draft.columns))
    if type.kind == "number":
        return f"{Decimal(value) / SCALE:f}"
    return str(value + 1 if type.kind == "thing" else value)
