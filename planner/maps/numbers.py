"""Reads a file of whole numbers, laid out as the domain's `numbers` block says."""

import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice, starmap, takewhile
from typing import TypeAlias

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain, NumbersItem
from planner.maps.map import Item, Map
from planner.maps.size import check_size
from planner.maps.syntax import MAX_DIGITS, unexpected, whole_number
from planner.maps.values import cell_at
from planner.maps.words import opens_with_numbers, uncommented

_LONGEST_LINE = 1000  # Numbers. No layout has so many, so a longer line is never held whole.
_WORD = re.compile(r'([-+]?\d+)(?:\.0+)?(?![^ \t,;"()])|[^ \t,;"()]+')  # Spreadsheets save 8 as `8.0`.
_Number: TypeAlias = tuple[int, Span]


def read_numbers(domain: Domain, source: Source) -> Map:
    above = takewhile(_may_be_title, _numbered_lines(source))
    titles = {line: title for line, text in above if (title := uncommented(text).strip(' \t,;"'))}
    try:
        result = _Reader(domain, source).read()
    except InputError as error:
        # A mistyped first line passes for a title, and the mistake shows only further down.
        if not (titles and re.search(r"\d", titles[last := max(titles)])):
            raise
        place = Span(source, last, 1, len(source.line(last))), "this line was read as a title"
        raise error.amended(related=(*error.diagnostic.related, place)) from None
    result.title = next(iter(titles.values()), None)
    return result


def number_lines(source: Source) -> Iterator[Iterator[_Number]]:
    """The numbers of each line below the titles."""

    def numbers_in(line: int, text: str) -> Iterator[_Number]:
        for word in _WORD.finditer(uncommented(text)):
            span = Span(source, line, word.start() + 1, len(word[0]))
            if not word[1]:
                raise unexpected(span, "expected a whole number", "a comment starts with `#`")
            yield whole_number(word[1], span), span

    lines = dropwhile(_may_be_title, _numbered_lines(source))
    return starmap(numbers_in, lines)


def _may_be_title(line: tuple[int, str]) -> bool:
    return not opens_with_numbers(line[1])


def _numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    """One at a time, so that a header that claims too many cells is refused at once."""
    return enumerate((line[0] for line in re.finditer("^.*", source.text, re.MULTILINE)), 1)


def is_cell(domain: Domain, item: NumbersItem) -> bool:
    """A cell takes two numbers, and anything else one."""
    if item.attribute:
        return domain.things[item.name].attributes[item.attribute].type.kind == "cell"
    return item.kind == "value" and domain.givens[item.name].type.kind == "cell"


class _Reader:
    """Holds each line to its layout, so that a missing number is found where it is missing."""

    def __init__(self, domain: Domain, source: Source) -> None:
        self.domain, self.source = domain, source
        self.last = Span(source, 1, 1, 0)  # Of the numbers that were used.
        self.counts: dict[str, _Number] = {}
        self.sizes: dict[str, _Number] = {}
        self.records: list[tuple[NumbersItem, int, list[_Number]]] = []
        head = [len(line) for line in islice(self._lines(), 3)]
        # A file on one line, or with one number a line, has no lines to hold it to.
        stacked = set(head) <= {1} and len(self._names(domain.numbers[0], 0)) > 1
        self.stream = chain.from_iterable(number_lines(source)) if len(head) == 1 or stacked else None
        self.lines = self._lines()

    def _lines(self) -> Iterator[list[_Number]]:
        return filter(None, (list(islice(line, _LONGEST_LINE)) for line in number_lines(self.source)))

    def _next(self, wanted: int) -> list[_Number]:
        return list(islice(self.stream, wanted)) if self.stream else next(self.lines, [])

    def read(self) -> Map:
        for items in self.domain.numbers:
            if items is self.domain.numbers[-1] and (things := self._last_things(items)):
                return self._map({items[0].name: things})
            widths = [1 + is_cell(self.domain, item) for item in items]
            for position in range(self.counts[items[0].name][0] if items[0].attribute else 1):
                numbers = self._line(items, position, sum(widths))
                for item, width in zip(items, widths, strict=True):
                    self._keep(item, position, numbers[:width])
                    del numbers[:width]
        if extra := self._next(1):
            label = "the map is complete before this"
            raise InputError("there are too many numbers", extra[0][1], label, related=self._counted())
        return self._map({})

    def _last_things(self, items: tuple[NumbersItem, ...]) -> list[Item] | None:
        """The long list that ends a file, at once. None if it is not plainly right, and must be read line by line."""
        name, source = items[0].name, self.source
        if self.stream or not items[0].attribute or len(self.sizes) < 2:
            return None
        if any(item.attribute and item.name == name for item, _, _ in self.records):
            return None
        lines = source.text.split("\n")[self.last.line :]
        cells = [position for position, item in enumerate(items) if is_cell(self.domain, item)]
        wanted = len(items) + len(cells)
        record = re.compile(r"[ \t,]*" + r"[ \t,]+".join([rf"(\d{{1,{MAX_DIGITS}}})"] * wanted) + r"[ \t,]*")
        attributes, things = [item.attribute or "" for item in items], []
        rows, columns = self.sizes["rows"][0], self.sizes["columns"][0]
        for line, content in enumerate(lines, self.last.line + 1):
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
        return things if len(things) == self.counts[name][0] else None

    def _line(self, items: tuple[NumbersItem, ...], position: int, wanted: int) -> list[_Number]:
        if numbers := self._next(wanted):
            self.last = numbers[-1][1]
        if len(numbers) == wanted:
            return numbers
        names = self._names(items, position)
        hint = f"{'this' if numbers else 'the next'} line should hold {', '.join(names)}"
        related = self._counted(items[0].name)
        if len(numbers) > wanted:
            label = f"expected {wanted}, found {len(numbers)}"
            raise InputError("this line has too many numbers", numbers[wanted][1], label, hint, related)
        title = "this line has too few numbers" if numbers else "the file has too few numbers"
        end = Span(self.source, self.last.line, self.last.column + self.last.length)
        raise InputError(title, end, f"expected {names[len(numbers)]}", hint, related)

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
        counts = [(name, *count) for name, count in self.counts.items() if only in (None, name)]
        return tuple((span, f"the count of `{name}` is {count}") for name, count, span in counts)

    def _keep(self, item: NumbersItem, position: int, numbers: list[_Number]) -> None:
        value, span = numbers[0]
        if item.kind == "count":
            if not 0 <= value <= max(len(self.source.text), 1000):
                label = "it is negative" if value < 0 else "the file has too few numbers for it"
                raise InputError(f"this cannot be the count of `{item.name}`", span, label)
            self.counts[item.name] = value, span
        elif item.kind == "value" and item.name in ("rows", "columns"):
            self.sizes[item.name] = value, span
            if len(self.sizes) == 2:
                check_size(self.sizes["rows"][0], self.sizes["columns"][0], self.sizes["rows"][1])
        else:
            self.records.append((item, position, numbers))

    def _map(self, listed: dict[str, list[Item]]) -> Map:
        (rows, span), (columns, _) = self.sizes["rows"], self.sizes["columns"]
        result = Map(self.domain, rows, columns, span)
        for name, (count, span) in self.counts.items():
            result.things[name] = listed.get(name) or [Item({}, span) for _ in range(count)]
        for item, position, numbers in self.records:
            value, span = numbers[0]
            if len(numbers) == 2:
                subject = f"this {item.name}" if item.attribute else f"`{item.name}`"
                value = cell_at(result, value, numbers[1][0], subject, span, numbers[1][1])
            if item.attribute:
                things = result.things[item.name]
                if not things[position].attributes:
                    things[position] = Item({}, span)
                things[position].attributes[item.attribute] = value
            else:
                result.values[item.name], result.spans[item.name] = value, span
        return result
