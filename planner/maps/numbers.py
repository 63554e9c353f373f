"""Reads a file of whole numbers, laid out as the domain's `numbers` block says."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, groupby, islice, tee
from typing import TYPE_CHECKING, NamedTuple

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain, NumbersItem
from planner.maps.map import Item, Map
from planner.maps.size import check_size
from planner.maps.syntax import MAX_DIGITS, expecting, parser, token_span, whole_number
from planner.maps.values import cell_at

if TYPE_CHECKING:
    from lark import Token

_LONGEST_LINE = 1000  # Numbers. No layout has so many, so a longer line is never held whole.
_PLAIN = "0123456789 \t,\n"
_DIGITS = re.compile("[0-9]+")


class _Number(NamedTuple):
    value: int
    span: Span


def read_numbers(domain: Domain, source: Source) -> Map:
    titles: list[Token] = []
    try:
        return _Reader(domain, source, titles).read()
    except InputError as error:
        # A mistyped first line passes for a title, and the mistake shows only further down.
        if not (titles and any(map(str.isdecimal, titles[-1]))):
            raise
        title = token_span(source, titles[-1]), "this line was read as a title"
        raise error.amended(related=(*error.diagnostic.related, title)) from None


def is_cell(domain: Domain, item: NumbersItem) -> bool:
    """A cell takes two numbers, and anything else one."""
    if item.attribute:
        return domain.things[item.name].attributes[item.attribute].type.kind == "cell"
    return item.kind == "value" and domain.givens[item.name].type.kind == "cell"


def _by_line(numbers: Iterator[_Number]) -> Iterator[list[_Number]]:
    return (
        list(islice(line, _LONGEST_LINE)) for _, line in groupby(numbers, lambda number: number.span.line)
    )


class _Reader:
    """Holds each line to its layout, so that a missing number is found where it is missing."""

    def __init__(self, domain: Domain, source: Source, titles: list[Token]) -> None:
        self.domain, self.source, self.titles = domain, source, titles
        self.end = Span(source, 1)  # Just after the last number that was used.
        self.counts: dict[str, _Number] = {}
        self.sizes: dict[str, _Number] = {}
        self.records: list[tuple[NumbersItem, int, list[_Number]]] = []
        numbers, ahead = tee(self._numbers())
        head = [len(line) for line in islice(_by_line(islice(ahead, _LONGEST_LINE)), 3)]
        self.lines = _by_line(numbers)
        # A file on one line, or with one number a line, has no lines to hold it to.
        stacked = set(head) <= {1} and len(self._names(domain.numbers[0], 0)) > 1
        self.stream = numbers if len(head) == 1 or stacked else None

    def _numbers(self) -> Iterator[_Number]:
        """The parser is slow, so it is spared the lines at the end that hold only digits and separators."""
        text = self.source.text + "\n"
        end = 0
        if parsed := len(text.rstrip(_PLAIN)):
            end = text.index("\n", parsed) + 1
            yield from self._parsed(text[:end])
        for line, content in enumerate(text[end:].split("\n"), 1 + text.count("\n", 0, end)):
            for digits in _DIGITS.finditer(content):
                span = Span(self.source, line, digits.start() + 1, len(digits[0]))
                yield _Number(whole_number(digits[0], span), span)

    def _parsed(self, text: str) -> Iterator[_Number]:
        with expecting(self.source, "expected a whole number", "a comment starts with `#`"):
            for token in parser("numbers").parse_interactive(text).iter_parse():
                if token.type == "INT":
                    span = token_span(self.source, token)
                    yield _Number(whole_number(token.partition(".")[0], span), span)
                elif token.type == "TITLE":
                    self.titles.append(token)

    def read(self) -> Map:
        for items in self.domain.numbers:
            if items is self.domain.numbers[-1] and (things := self._last_things(items)):
                return self._map({items[0].name: things})
            for position in range(self.counts[items[0].name].value if items[0].attribute else 1):
                numbers = iter(self._line(items, position))
                for item in items:
                    self._keep(item, position, list(islice(numbers, 1 + is_cell(self.domain, item))))
        if extra := next(chain.from_iterable(self.lines) if self.stream is None else self.stream, None):
            label = "the map is complete before this"
            raise InputError("there are too many numbers", extra.span, label, related=self._counted())
        return self._map({})

    def _last_things(self, items: tuple[NumbersItem, ...]) -> list[Item] | None:
        """The long list that ends a file, at once. None if it is not plainly right, and must be read line by line."""
        name, source = items[0].name, self.source
        if self.stream is not None or not items[0].attribute or len(self.sizes) < 2:
            return None
        if any(item.attribute and item.name == name for item, _, _ in self.records):
            return None
        lines = source.text.split("\n")[self.end.line :]
        if "".join(lines).strip(_PLAIN) or any(item.name != name for item in items):
            return None
        cells = [position for position, item in enumerate(items) if is_cell(self.domain, item)]
        wanted = len(items) + len(cells)
        record = re.compile(r"[ \t,]*" + r"[ \t,]+".join([rf"(\d{{1,{MAX_DIGITS}}})"] * wanted) + r"[ \t,]*")
        attributes, things = [item.attribute or "" for item in items], []
        rows, columns = self.sizes["rows"].value, self.sizes["columns"].value
        for line, content in enumerate(lines, self.end.line + 1):
            if not (found := record.fullmatch(content)):
                if content.strip(" \t,"):
                    return None
                continue
            values = list(map(int, found.groups()))
            for position in cells:
                row, column = values[position], values.pop(position + 1)
                if row >= rows or column >= columns:
                    return None
                values[position] = row * columns + column
            span = Span(source, line, found.start(1) + 1, len(found[1]))
            things.append(Item(dict(zip(attributes, values, strict=True)), span))
        return things if len(things) == self.counts[name].value else None

    def _line(self, items: tuple[NumbersItem, ...], position: int) -> list[_Number]:
        wanted = sum(1 + is_cell(self.domain, item) for item in items)
        numbers = next(self.lines, []) if self.stream is None else list(islice(self.stream, wanted))
        if numbers:
            last = numbers[-1].span
            self.end = Span(self.source, last.line, last.column + last.length)
        if len(numbers) == wanted:
            return numbers
        names = self._names(items, position)
        hint = f"{'this' if numbers else 'the next'} line should hold {', '.join(names)}"
        related = self._counted(items[0].name)
        if len(numbers) > wanted:
            label = f"expected {wanted}, found {len(numbers)}"
            raise InputError("this line has too many numbers", numbers[wanted].span, label, hint, related)
        title = "this line has too few numbers" if numbers else "the file has too few numbers"
        raise InputError(title, self.end, f"expected {names[len(numbers)]}", hint, related)

    def _names(self, items: tuple[NumbersItem, ...], position: int) -> list[str]:
        names = []
        for item in items:
            name = f"`{item.attribute}` of {item.name} {position + 1}" if item.attribute else f"`{item.name}`"
            if is_cell(self.domain, item):
                names += [f"the row of {name}", f"the column of {name}"]
            else:
                names.append(f"the count of {name}" if item.kind == "count" else name)
        return names

    def _counted(self, only: str | None = None) -> tuple[tuple[Span, str], ...]:
        counts = [(name, count) for name, count in self.counts.items() if only in (None, name)]
        return tuple((count.span, f"the count of `{name}` is {count.value}") for name, count in counts)

    def _keep(self, item: NumbersItem, position: int, numbers: list[_Number]) -> None:
        number = numbers[0]
        if item.kind == "count":
            if not 0 <= number.value <= max(len(self.source.text), 1000):
                label = "it is negative" if number.value < 0 else "the file has too few numbers for it"
                raise InputError(f"this cannot be the count of `{item.name}`", number.span, label)
            self.counts[item.name] = number
        elif item.kind == "value" and item.name in ("rows", "columns"):
            self.sizes[item.name] = number
            if len(self.sizes) == 2:
                check_size(self.sizes["rows"].value, self.sizes["columns"].value, self.sizes["rows"].span)
        else:
            self.records.append((item, position, numbers))

    def _map(self, listed: dict[str, list[Item]]) -> Map:
        rows, columns = self.sizes["rows"], self.sizes["columns"]
        result = Map(self.domain, rows.value, columns.value, rows.span)
        result.title = self.titles[0].strip(" \t,;") if self.titles else None
        for name, count in self.counts.items():
            result.things[name] = listed.get(name) or [Item({}, count.span) for _ in range(count.value)]
        for item, position, numbers in self.records:
            value, span = numbers[0]
            if len(numbers) == 2:
                subject = f"this {item.name}" if item.attribute else f"`{item.name}`"
                value = cell_at(result, value, numbers[1].value, subject, span, numbers[1].span)
            if item.attribute:
                things = result.things[item.name]
                if not things[position].attributes:
                    things[position] = Item({}, span)
                things[position].attributes[item.attribute] = value
            else:
                result.values[item.name], result.spans[item.name] = value, span
        return result
