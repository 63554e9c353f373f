"""Reads a SEPIA state file as a grid of the characters `# . F H E`."""

import re
from xml.etree.ElementTree import Element

from planner.language.diagnostics import InputError, Source, Span, listed
from planner.language.domain import Domain
from planner.maps.legend import map_from_grid
from planner.maps.map import Grid, Map, chunked
from planner.maps.markup import Document
from planner.maps.size import check_size
from planner.maps.syntax import given_twice, quoted
from planner.maps.values import cell_at

_FREE, _RESOURCE = ".", "#"
_UNITS = {"Footman": ("F", "E"), "TownHall": ("H", "H")}  # By template: for player 0, and for any other.


class _Document(Document):
    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        element = super().start(tag, attributes)
        if len(self.spans) == 1:  # The size is checked before the rest is parsed.
            self.size = self.number(element, "yExtent"), self.number(element, "xExtent")
            check_size(*self.size, self.spans[element])
        return element

    def number(self, element: Element, name: str) -> int:
        """An attribute, or the text of a child."""
        children = element.findall(name)
        if len(children) > 1:
            raise InputError(f"this `{element.tag}` has a second `{name}`", self.spans[children[1]])
        text = children[0].text or "" if children else element.get(name)
        if text is None:
            raise InputError(f"this `{element.tag}` has no `{name}`", self.spans[element])
        if not re.fullmatch(r"-?\d{1,18}", text.strip()):
            span = self.spans[children[0] if children else element]
            raise InputError(f"`{name}` must be a whole number", span, f"it is {quoted(text.strip())}")
        return int(text)


def read_map(domain: Domain, source: Source, start: int) -> Map:
    """`start` is the offset of the first tag."""
    document = _Document(source, start)
    state, (rows, columns), span = document.root, document.size, document.spans[document.root]
    frame = Map(domain, rows, columns, span)
    cells = bytearray(_FREE.encode()) * (rows * columns)
    taken: dict[int, Span] = {}
    units: dict[str, Span] = {}
    nodes = [(node, _RESOURCE) for node in state.findall("resourceNode")]
    for element, character in nodes + _units(document):
        at = document.spans[element]
        row, column = document.number(element, "yPosition"), document.number(element, "xPosition")
        cell = cell_at(frame, row, column, f"this `{element.tag}`", at)
        if character != _RESOURCE and cell in taken:
            raise InputError("this unit's cell is taken", at, related=((taken[cell], "by this"),))
        for place in domain.legend[character].places if character in domain.legend else ():
            if units.setdefault(place, at) is not at:
                raise given_twice(place, at, units[place])
        cells[cell], taken[cell] = ord(character), at
    result = map_from_grid(domain, Grid(chunked(cells.decode(), columns)), span)
    result.spans.update(units)
    return result


def _units(document: _Document) -> list[tuple[Element, str]]:
    found = []
    for player in document.root.findall("player"):
        side = int(document.number(player, "ID") != 0)
        names = {document.number(t, "ID"): t.findtext("name", "").strip() for t in player.findall("template")}
        for unit in player.findall("unit"):
            template = document.number(unit, "templateID")
            if template not in names:
                raise InputError(f"this unit's player has no template {template}", document.spans[unit])
            if names[template] not in _UNITS:
                title = f"this unit is a {quoted(names[template])}"
                raise InputError(title, document.spans[unit], f"expected {listed(_UNITS)}")
            found.append((unit, _UNITS[names[template]][side]))
    return found
