"""Moves, adds and removes the places and things that a map gives by row and column."""

from itertools import chain

from planner.language.diagnostics import InputError, Span
from planner.maps.map import Item, Map
from planner.maps.numbers import is_cell
from planner.maps.writing import thing_line
from planner.model.problem import Problem
from planner.studio.coordinates import Coordinates
from planner.studio.maptext import MapText
from planner.studio.painting import moved_cells


def listable(coordinates: Coordinates) -> list[str]:
    """The kinds of thing that can be added to a map's text, and that no character of its grid could paint."""
    map = coordinates.map
    painted = {kind for glyph in map.domain.legend.values() for kind in glyph.things} if map.grid else ()
    kinds = [kind for kind, thing in map.domain.things.items() if thing.position and kind not in painted]
    if coordinates.counts:
        return [kind for kind in kinds if kind in coordinates.counts]
    return kinds if coordinates.can_list_things else []


def drag(text: MapText, source: int, target: int) -> None:
    """Of several things on a cell, the last one in the text is moved."""
    coordinates, numbers = Coordinates(text.map), dict[Span, int]()
    for cell, end in moved_cells(text.map, source, target).items():
        if not (pairs := coordinates.at(cell)):
            raise InputError("this cannot be moved on the board", hint="edit the text")
        numbers |= zip(pairs[-1], divmod(end, text.map.columns), strict=True)
    text.replace(numbers)


def add(text: MapText, problem: Problem, kind: str, cell: int) -> None:
    """Its other cells, such as a home, are put on the next free ones, from where they can be dragged."""
    map, coordinates, thing = text.map, Coordinates(text.map), problem.domain.things[kind]
    lines = [items for items in coordinates.ends if items[0].attribute and items[0].name == kind]
    laid_out = {item.attribute for items in lines for item in items}
    taken = {pair.value for pair in coordinates.cells}
    others = chain(range(cell + 1, map.rows * map.columns), range(cell))
    free = (other for other in others if divmod(other, map.columns) not in taken)
    item = Item({}, map.span)
    for name, attribute in thing.attributes.items():
        if attribute is thing.position:
            item.attributes[name] = cell
        elif attribute.required or name in laid_out:
            type = attribute.type
            item.attributes[name] = next(free, cell) if type.kind == "cell" else problem.default(type)
    if not lines:
        last = map.source.text.rstrip().count("\n") + 1
        text.insert_after(Span(map.source, last), thing_line(map, kind, item))
        return
    text.replace({coordinates.counts[kind]: len(map.things[kind]) + 1})
    for items in reversed(lines):
        numbers = list[int]()
        for entry in items:
            value = item.attributes[entry.attribute or ""]
            numbers += divmod(value, map.columns) if is_cell(map.domain, entry) else (value,)
        text.insert_after(coordinates.ends[items], " ".join(str(number) for number in numbers))


def remove(text: MapText, cell: int) -> None:
    map, coordinates = text.map, Coordinates(text.map)
    numbers = {pair.row for pair in coordinates.at(cell)}
    found = [key for key, words in coordinates.things.items() if numbers.intersection(words)]
    if not found:
        raise InputError("no thing of the map's list is on that cell")
    kind, number = found[-1]
    if number < len(map.things[kind]) - 1 and _numbers_things(map, kind):
        raise InputError(f"the map refers to each {kind} by its number", hint="edit the text")
    if kind in coordinates.counts:
        text.replace({coordinates.counts[kind]: len(map.things[kind]) - 1})
    for line in sorted({word.line for word in coordinates.things[kind, number]}, reverse=True):
        del text.lines[line - 1]


def _numbers_things(map: Map, kind: str) -> bool:
    """Whether the map gives a value that is a thing of this kind, or is indexed by one."""
    domain = map.domain
    given = {*map.values, *map.patches, *map.layers}
    given.update(name for items in map.things.values() for item in items for name in item.attributes)
    types = [symbol.type for symbol in (*domain.givens.values(), *domain.tables) if symbol.name in given]
    types += [v.index for v in domain.variables.values() if v.index and v.name in given]
    return any(type.kind == "thing" and type.name == kind for type in types)
