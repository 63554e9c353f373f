"""Finds the numbers with which a map's text gives its size, its cells and its things."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from lark import Token

from planner.language.diagnostics import Span
from planner.language.domain import NumbersItem
from planner.maps.formats import format_of
from planner.maps.map import Map
from planner.maps.numbers import is_cell, number_lines
from planner.maps.syntax import parser, span_at, token_span


class Pair(NamedTuple):
    """Where a cell's row and column are written, or a map's height and width."""

    row: Span
    column: Span

    @property
    def value(self) -> tuple[int, int]:
        return int(float(self.row.text)), int(float(self.column.text))


class Coordinates:
    def __init__(self, map: Map) -> None:
        self.map = map
        self.size: Pair | None = None
        self.cells: list[Pair] = []  # Of places, things and other values.
        self.indices: list[Pair] = []  # As in `toll[1, 2] = 5`.
        self.layers: list[list[int]] = []  # The lines of each layer's rows, from 0.
        self.things: dict[tuple[str, int], list[Span]] = {}  # The words of each, by its kind and number.
        self.counts: dict[str, Span] = {}  # In a file of numbers, by the kind of thing.
        self.ends: dict[tuple[NumbersItem, ...], Span] = {}  # The last number up to each line of the layout.
        kind = format_of(map.source).name
        if kind == "native":
            self._read_native()
        elif kind == "sepia":
            self._read_sepia()
        elif kind == "movingai":
            self.size = Pair(*(next(self._after(side)) for side in ("height", "width")))
        elif map.domain.numbers and not map.grid:
            self._read_numbers()
        self.can_list_things = kind == "native" or bool(self.counts)

    def at(self, cell: int) -> list[Pair]:
        return [pair for pair in self.cells if pair.value == divmod(cell, self.map.columns)]

    def _read_native(self) -> None:
        map = self.map
        tree: Any = parser("map", "start", "values").parse(map.source.text + "\n", start="start")
        numbers = {kind: sum(bool(item.character) for item in items) for kind, items in map.things.items()}
        for statement in tree.children[1:]:
            first, *rest = statement.children
            self.cells += (self._pair(cell) for cell in statement.find_data("cell"))
            if statement.data == "size":
                self.size = self._pair(statement)
            elif statement.data == "layer":
                self.layers.append([row.line for row in rest if not row.lstrip().startswith("#")])
            elif statement.data == "thing":
                words = statement.scan_values(lambda word: isinstance(word, Token))
                self.things[first, numbers[first]] = [token_span(map.source, word) for word in words]
                numbers[first] += 1
            elif statement.data == "setting":
                self._read_setting(first.children[0], *rest)

    def _read_setting(self, name: str, index: Any, value: Any) -> None:
        """A cell needs no brackets here."""
        if index and _is_two_numbers(index):
            self.indices.append(self._pair(index))
        if self.map.domain.declared(name).type.kind == "cell" and _is_two_numbers(value):
            self.cells.append(self._pair(value))

    def _pair(self, node: Any) -> Pair:
        return Pair(*(token_span(self.map.source, number) for number in node.children))

    def _read_sepia(self) -> None:
        self.size = Pair(next(self._after("yExtent")), next(self._after("xExtent")))
        self.cells = list(map(Pair, self._after("yPosition"), self._after("xPosition")))

    def _after(self, name: str) -> Iterator[Span]:
        """Each number that follows a name, outside comments."""
        pattern = rf"(?s:<!--.*?-->)|^[ \t]*(?:#|;|//).*|(?<!/)\b{name}[\s=\"'>,;:]+(\d+)"
        for found in re.finditer(pattern, self.map.source.text, re.IGNORECASE | re.MULTILINE):
            if found[1]:
                yield span_at(self.map.source, found.start(1), len(found[1]))

    def _read_numbers(self) -> None:
        map, sides, last = self.map, dict[str, Span](), self.map.span
        numbers = (span for _, span in number_lines(map.source).stream)
        for items in map.domain.numbers:
            for number in range(len(map.things[items[0].name]) if items[0].attribute else 1):
                for item in items:
                    spans = list(islice(numbers, 2 if is_cell(map.domain, item) else 1))
                    last = spans[-1]
                    if len(spans) == 2:
                        self.cells.append(Pair(*spans))
                    if item.attribute:
                        self.things.setdefault((item.name, number), []).extend(spans)
                    else:
                        (self.counts if item.kind == "count" else sides)[item.name] = last
            self.ends[items] = last
        self.size = Pair(sides["rows"], sides["columns"])


def _is_two_numbers(values: Any) -> bool:
    return [getattr(value, "type", None) for value in values.children] == ["NUMBER", "NUMBER"]
