"""Reads the project's own map syntax."""

from fractions import Fraction
from typing import Any

from lark import Token

from planner.language.diagnostics import InputError, Source, Span, did_you_mean, listed
from planner.language.domain import Domain
from planner.language.parser import text_of
from planner.language.tree import CELL, INT, Given
from planner.maps.layers import block_grid, read_layer, refuse_lost_rows, values_in
from planner.maps.legend import map_from_grid
from planner.maps.map import Item, Map
from planner.maps.size import check_size
from planner.maps.syntax import expecting, given_twice, parser, token_span, whole_number
from planner.maps.values import Written, assign, encoded, settable

_LINES = (
    'a line is `NAME = VALUE`, `THING NAME = VALUE, ...`, `size ROWS, COLUMNS` or `title "..."`; '
    "the rows of a `grid` or a `layer NAME` are indented, with no empty line among them"
)


def read_native(domain: Domain, source: Source, span: Span) -> Map:
    """`span` is the `map` line."""
    with expecting(source, _LINES):
        tree = parser("map", "start", "values").parse(source.text + "\n", start="start")
    return _NativeReader(domain, source, span, tree.children[1:]).map


def parse_value(source: Source) -> Written:
    """The value of an option."""
    with expecting(source, "write a number, a name, a cell such as `2,5`, or a list such as `[1, 2]`"):
        return _written(source, parser("map", "start", "values").parse(source.text, start="values"))


def _written(source: Source, node: Any, depth: int = 0) -> Written:
    if isinstance(node, Token):
        span = token_span(source, node)
        if node.type == "NAME":
            return Written(str(node), span)
        whole, _, decimals = node.partition(".")
        value = whole_number(whole, span)
        return Written(Fraction(f"{whole}.{decimals[:30]}") if decimals else value, span)
    if depth > 2:
        return Written([])  # No type nests so deep, so `encoded` refuses it.
    items = [_written(source, child, depth + 1) for child in node.children]
    if node.data == "values" and len(items) == 1:
        return items[0]
    return Written(items if node.data == "list" else tuple(items), items[0].span if items else None)


class _NativeReader:
    def __init__(self, domain: Domain, source: Source, span: Span, statements: list[Any]) -> None:
        self.domain, self.source, self.span, self.statements = domain, source, span, statements
        self.map = self._ground()
        if title := self._only("title"):
            self.map.title = text_of(title[0])
        # Every thing exists before any value is read, since a value may name one further down.
        things = [self._new_thing(*statement) for statement in self._all("thing")]
        for name, *rows in self._all("layer"):
            self._layer(name, rows)
        for name, attributes, item in things:
            for key, value in attributes:
                self._attribute(name, item, key, value)
        for name, index, value in self._all("setting"):
            self._setting(name.children[0], index, value)

    def _all(self, kind: str) -> list[list[Any]]:
        return [node.children for node in self.statements if node.data == kind]

    def _only(self, kind: str) -> list[Any] | None:
        found = self._all(kind)
        if len(found) > 1:
            raise given_twice(kind, Span(self.source, found[1][0].line, 1, len(kind)))
        return found[0] if found else None

    def _at(self, token: Token) -> Span:
        return token_span(self.source, token)

    def _value(self, node: Any, name: Token) -> Written:
        written = _written(self.source, node)
        return written._replace(span=written.span or self._at(name))

    def _ground(self) -> Map:
        size, grid, layers = self._only("size"), self._only("grid"), self._all("layer")
        result = Map(self.domain, 1, 1, self.span)
        if size:
            rows, columns = (encoded(result, self._value(side, side), INT, "size") for side in size)
            check_size(rows, columns, self._at(size[0]))
        elif layers and not grid:
            rows, columns = len(layers[0]) - 1, len(values_in(layers[0][1]))
            check_size(rows, columns, self._at(layers[0][0]))
        elif not grid:
            raise InputError("the map has no size", self.span, hint="add a `grid`, or `size ROWS, COLUMNS`")
        if not grid:
            return Map(self.domain, rows, columns, self.span)
        cells = block_grid(self.domain, grid)
        result = map_from_grid(self.domain, cells, self.span)
        refuse_lost_rows(result, cells)
        if size and (rows, columns) != (result.rows, result.columns):
            label = f"the grid has {result.rows} rows and {result.columns} columns"
            raise InputError("the size does not match the grid", self._at(size[0]), label)
        return result

    def _known(self, name: Token, known: list[str], kind: str) -> None:
        if name not in known:
            raise self._unknown(
                name, kind, did_you_mean(name, known, f"it has {listed(known, 'and') or 'none'}")
            )

    def _unknown(self, name: Token, kind: str, hint: str) -> InputError:
        return InputError(f"{self.domain.name} has no {kind} called `{name[:40]}`", self._at(name), hint=hint)

    def _once(self, name: Token, key: str) -> None:
        if key in self.map.spans:
            raise given_twice(name, self._at(name), self.map.spans[key])
        self.map.spans[str(key)] = self._at(name)

    def _fields(self) -> list[str]:
        return [name for name, field in self.domain.fields.items() if not field.derived]

    def _layer(self, name: Token, rows: list[Token]) -> None:
        self._known(name, self._fields(), "cell field")
        self._once(name, name)
        self.map.layers[str(name)] = read_layer(self.map, self.domain.fields[name], rows)
        self.map.patches.pop(name, None)

    def _new_thing(self, name: Token, *written: Any) -> tuple[Token, list[Any], Item]:
        """The thing, and those of its attributes that are still to be read."""
        if name not in self.domain.things:
            hint = did_you_mean(name, [*self.domain.things, "grid", "layer", "size", "title"], _LINES)
            raise self._unknown(
                name, "thing", f"write `{name} = ...`" if name in self.domain.givens else hint
            )
        item, piece = Item({}, self._at(name)), self.domain.things[name].piece
        attributes = []
        for key, value in (attribute.children for attribute in written):
            if key == "cells" and piece and piece.joined and not item.cells:
                cells = self._cells(key, value)
                item = item._replace(attributes={"at": cells[0]}, cells=cells)
            else:
                attributes.append((key, value))
        self.map.things.setdefault(str(name), []).append(item)
        return name, attributes, item

    def _cells(self, key: Token, value: Any) -> tuple[int, ...]:
        written = self._value(value, key)
        parts = written.value if isinstance(written.value, list) and written.value else [written]
        return tuple(sorted({encoded(self.map, part, CELL, key) for part in parts}))

    def _attribute(self, thing: Token, item: Item, name: Token, value: Any) -> None:
        attributes = self.domain.things[thing].attributes
        self._known(name, list(attributes), f"attribute of `{thing}`")
        if name in item.attributes:
            raise InputError(f"this {thing} has a second `{name}`", self._at(name), hint="keep one of them")
        item.attributes[str(name)] = encoded(self.map, self._value(value, name), attributes[name].type, name)

    def _setting(self, name: Token, index: Any, value: Any) -> None:
        domain, map = self.domain, self.map
        self._known(name, [*settable(domain), *self._fields()], "place, parameter, variable or cell field")
        symbol = domain.declared(name)
        keys = None if isinstance(symbol, Given) else symbol.index
        if (keys is None) != (index is None):
            usage = f"{name}[{'ROW, COLUMN' if name in domain.fields else 'INDEX'}]" if keys else name
            hint = f"write `{usage} = VALUE`"
            raise InputError(f"`{name}` is not set like this", self._at(name), hint=hint)
        if keys is None:
            self._once(name, name)
            assign(map, name, self._value(value, name))
            return
        key = encoded(map, self._value(index, name), keys, f"{name}[...]")
        self._once(name, f"{name}[{key}]")
        map.patches.setdefault(str(name), {})[key] = encoded(map, self._value(value, name), symbol.type, name)
