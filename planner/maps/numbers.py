"""Reads a file of whole numbers, laid out as the domain's `numbers` block says."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice, starmap, takewhile
from typing import TypeAlias

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain, NumbersItem
from planner.maps.map import Item, Map
from planner.maps.size import check_size
from planner.maps.syntax import MAX_DIGITS, unexpected, whole_number
from planner.maps.text import numbered_lines
from planner.maps.values import cell_at
from planner.maps.words import SAMPLE, opens_with_numbers, uncommented

_LONGEST_LINE = 1000  # Numbers. No layout has so many, so a longer line is never held whole.
_WORD = re.compile(r'([-+]?\d+)(?:\.0+)?(?![^ \t,;"()])|[^ \t,;"()]+')  # Spreadsheets save 8 as `8.0`.
_Number: TypeAlias = tuple[int, Span]
_Counts: TypeAlias = tuple[tuple[Span, str], ...]  # The counts in which a mistake may lie, with their labels.


class NumberLines:
    """Holds each line to its layout, so that a missing number is found where it is missing."""

    def __init__(self, source: Source, lines: Iterable[tuple[int, str]]) -> None:
        """`lines` have their numbers, and no comments."""
        self.source, self.last = source, Span(source, 1, 1, 0)
        self.lines = (line for line in lines if _WORD.search(line[1]))
        self.stream = chain.from_iterable(starmap(self._numbers_in, self.lines))
        self.is_streamed = False  # Then a line may end anywhere.

    def _numbers_in(self, line: int, text: str) -> Iterator[_Number]:
        for word in _WORD.finditer(text):
            self.last = span = Span(self.source, line, word.start() + 1, len(word[0]))
            if not word[1]:
                raise unexpected(span, "expected a whole number", "a comment starts with `#`")
            yield whole_number(word[1], span), span

    def take(self, names: list[str], counts: _Counts = (), thing: int = 0) -> list[_Number]:
        """The next line, which must have a number for each name. `{}` in a name stands for `thing`."""
        line = self.stream if self.is_streamed else self._numbers_in(*next(self.lines, (0, "")))
        numbers = list(islice(line, len(names) if self.is_streamed else _LONGEST_LINE))
        if len(numbers) == len(names):
            return numbers
        names = [name.format(thing) for name in names]
        hint = f"{'this' if numbers else 'the next'} line should hold {', '.join(names)}"
        if len(numbers) > len(names):
            label = f"expected {len(names)}, found {len(numbers)}"
            raise InputError("this line has too many numbers", numbers[len(names)][1], label, hint, counts)
        title = "this line has too few numbers" if numbers else "the file ends too soon"
        end = Span(self.source, self.last.line, self.last.column + self.last.length)
        raise InputError(title, end, f"expected {names[len(numbers)]}", hint, counts)

    def finish(self, noun: str, counts: _Counts) -> None:
        if extra := next(self.stream, None):
            raise InputError(
                f"there are too many {noun}", extra[1], "the map is complete before this", "", counts
            )


def read_map(domain: Domain, source: Source, start: int) -> Map:
    above = takewhile(_may_be_title, numbered_lines(source))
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


def number_lines(source: Source) -> NumberLines:
    """Those below the titles."""
    lines = dropwhile(_may_be_title, numbered_lines(source))
    return NumberLines(source, ((line, uncommented(text)) for line, text in lines))


def _may_be_title(line: tuple[int, str]) -> bool:
    return not opens_with_numbers(line[1])


def is_cell(domain: Domain, item: NumbersItem) -> bool:
    """A cell takes two numbers, and anything else one."""
    if item.attribute:
        return domain.things[item.name].attributes[item.attribute].type.kind == "cell"
    return item.kind == "value" and domain.givens[item.name].type.kind == "cell"


class _Reader:
    def __init__(self, domain: Domain, source: Source) -> None:
        self.domain, self.source, self.lines = domain, source, number_lines(source)
        self.counts: dict[str, _Number] = {}
        self.sizes: dict[str, _Number] = {}
        self.records: list[tuple[NumbersItem, int, list[_Number]]] = []
        head = [len(_WORD.findall(text, 0, SAMPLE)) for _, text in islice(number_lines(source).lines, 3)]
        # A file on one line, or with one number a line, has no lines to hold it to.
        is_stacked = set(head) <= {1} and sum(len(self._names(item)) for item in domain.numbers[0]) > 1
        self.lines.is_streamed = len(head) == 1 or is_stacked

    def read(self) -> Map:
        for items in self.domain.numbers:
            if items is self.domain.numbers[-1] and (things := self._last_things(items)):
                return self._map({items[0].name: things})
            named = {item: self._names(item) for item in items}
            names, counted = list(chain(*named.values())), self._counted(items[0].name)
            for position in range(self.counts[items[0].name][0] if items[0].attribute else 1):
                numbers = self.lines.take(names, counted, position + 1)
                for item, own in named.items():
                    self._keep(item, position, numbers[: len(own)])
                    del numbers[: len(own)]
        self.lines.finish("numbers", self._counted())
        return self._map({})

    def _last_things(self, items: tuple[NumbersItem, ...]) -> list[Item] | None:
        """The long list that ends a file, at once. None if it is not plainly right, and must be read line by line."""
        name, source, done = items[0].name, self.source, self.lines.last.line
        if self.lines.is_streamed or not items[0].attribute or len(self.sizes) < 2:
            return None
        if any(item.attribute and item.name == name for item, _, _ in self.records):
            return None
        cells = [position for position, item in enumerate(items) if is_cell(self.domain, item)]
        wanted = len(items) + len(cells)
        record = re.compile(r"[ \t,]*" + r"[ \t,]+".join([rf"(\d{{1,{MAX_DIGITS}}})"] * wanted) + r"[ \t,]*")
        attributes, things = [item.attribute or "" for item in items], []
        rows, columns = self.sizes["rows"][0], self.sizes["columns"][0]
        for line, content in enumerate(source.text.split("\n")[done:], done + 1):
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

    def _names(self, item: NumbersItem) -> list[str]:
        name = f"`{item.attribute}` of {item.name} {{}}" if item.attribute else f"`{item.name}`"
        if is_cell(self.domain, item):
            return [f"the row of {name}", f"the column of {name}"]
        return [f"the count of {name}" if item.kind == "count" else name]

    def _counted(self, only: str | None = None) -> _Counts:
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
