"""Reads the Moving AI Lab's `.map` and `.scen` files."""

import re
from itertools import dropwhile
from typing import Any, NamedTuple

from lark import Token

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.maps.alphabet import own_alphabet
from planner.maps.legend import map_from_grid
from planner.maps.lines import Kind, classified
from planner.maps.map import Map
from planner.maps.rows import tidy_grid
from planner.maps.size import check_paragraphs, check_size
from planner.maps.syntax import expecting, parser, quoted, span_at, token_span, whole_number
from planner.maps.text import only_lines

_HEADER = "a `.map` starts with the lines `type octile`, `height H`, `width W` and `map`"
_HEADER_END = re.compile(r"^[ \t]*map\b.*\n", re.MULTILINE | re.IGNORECASE)
_HEADER_LENGTH = 10_000
_QUERY_LENGTH = 2000
_FIELDS = ("width", "height", "start x", "start y", "goal x", "goal y", "optimal length")
_LAYOUT = f"a query is: bucket, map, {', '.join(_FIELDS)}"
_WORD = re.compile(r'[^ \t,;"]+')
_GAP = r'[ \t,;"]+'
_WHOLE = r"(\d{1,9})(?:\.0)?"
_LENGTH = r"(\d{1,15}(?:\.\d+)?(?:[eE][-+]?\d\d?)?)"
_NAME = r'([^\t,;"]*?[^\d \t,;".]\d*)'
_QUERY = re.compile(_GAP.join([_WHOLE, _NAME, *[_WHOLE] * 6, _LENGTH]) + f"(?:{_GAP})?(?:#.*)?")


class Query(NamedTuple):
    """A line of a `.scen`. Cells are (row, column)."""

    map: str
    size: tuple[int, int]
    start: tuple[int, int]
    goal: tuple[int, int]
    length: float


def read_map(domain: Domain, source: Source, start: int) -> Map:
    """`start` is the offset of the header."""
    ending = _HEADER_END.search(source.text, start, start + _HEADER_LENGTH)
    end = ending.end() if ending else start + _HEADER_LENGTH
    header = only_lines(source, start, end)
    with expecting(header, "", _HEADER):
        tree: Any = parser("movingai").parse(header.text)
    kind, *sides = tree.children
    if kind and kind.lower() != "octile":
        raise InputError(f"maps of type {quoted(kind)} are not read", token_span(source, kind), hint=_HEADER)
    spans = {str(side.data): token_span(source, side.children[0]) for side in sides}
    size = {str(side.data): whole_number(side.children[0], spans[side.data]) for side in sides}
    check_size(size["height"], size["width"], spans["height"])

    alphabet, body = own_alphabet(domain), only_lines(source, end)
    check_paragraphs(body)
    lines = [
        classified(alphabet, number, text) for number, text in enumerate(body.text.split("\n"), 1) if text
    ]
    lines = [line for line in lines if line.kind not in (Kind.SPACES, Kind.COMMENT)]
    while len(lines) > size["height"] and lines[-1].kind is not Kind.ROW:
        lines.pop()
    grid = tidy_grid(alphabet, [line.text for line in lines], [line.number for line in lines])
    for row, text in enumerate(grid.rows[: size["height"]]):
        if len(text) != size["width"]:
            title = f"this row is too {'short' if len(text) < size['width'] else 'long'}"
            span = grid.span(source, row, min(len(text), size["width"]))
            raise InputError(title, span, f"{len(text)} cells", related=((spans["width"], "the width"),))
    if len(lines) != size["height"]:
        few = len(lines) < size["height"]
        span = span_at(source, len(source.text.rstrip())) if few else grid.span(source, size["height"], 0)
        title = f"the map has too {'few' if few else 'many'} rows"
        raise InputError(title, span, f"it has {len(lines)}", related=((spans["height"], "the height"),))
    return map_from_grid(domain, grid, span_at(source, start))


def query_lines(source: Source, start: int) -> list[Token]:
    """`start` is the offset of the `version` line."""
    version, _, rest = source.text[start:].partition("\n")
    header = Source(source.name, "\n" * source.text.count("\n", 0, start) + version + "\n")
    with expecting(header, "", "a `.scen` starts with a line such as `version 1`"):
        parser("scenario").parse(header.text)
    lines = (
        Token("QUERY", text, line=number, column=len(line) - len(text) + 1)
        for number, line in enumerate(rest.split("\n"), header.text.count("\n") + 1)
        if (text := line.lstrip(' \t,;:"')) and not text.startswith(("#", "//")) and line[0] != ";"
    )
    # Words above the first query are a title, or the columns' headings.
    return list(dropwhile(lambda line: not re.search(r"\d", line), lines))


def read_query(line: str) -> Query | None:
    """`bad_query` says what is wrong with a line that is none."""
    text = line.replace(",", ".") if line.count(",") == 1 else line  # A lone comma is a decimal one.
    found = _QUERY.fullmatch(text) if len(line) <= _QUERY_LENGTH else None
    if not found:
        return None
    width, height, start_x, start_y, goal_x, goal_y = map(int, found.groups()[2:-1])
    return Query(found[2], (height, width), (start_y, start_x), (goal_y, goal_x), float(found[9]))


def bad_query(source: Source, line: Token) -> InputError:
    def error(title: str, word: re.Match[str] | None, label: str) -> InputError:
        offset, length = (word.start(), len(word[0])) if word else (len(line.rstrip()), 1)
        span = Span(source, line.line or 1, (line.column or 1) + offset, length)
        return InputError(title, span, label, _LAYOUT)

    bucket, *words = _WORD.finditer(line[:_QUERY_LENGTH])
    if not bucket[0].isdecimal():
        return error(
            f"{quoted(bucket[0])} was not expected here", bucket, "expected the bucket, a whole number"
        )
    named = next((position for position, word in enumerate(words) if word[0].isdecimal() and position), 1)
    numbers = words[named:]
    for word, field in zip(numbers, _FIELDS, strict=False):
        if not re.fullmatch(_LENGTH if field == _FIELDS[-1] else _WHOLE, word[0]):
            return error(f"{quoted(word[0])} was not expected here", word, f"expected the {field}")
    if len(numbers) > len(_FIELDS):
        return error("this query has too many numbers", numbers[len(_FIELDS)], "")
    if len(numbers) < len(_FIELDS):
        return error("this query has too few numbers", None, f"expected the {_FIELDS[len(numbers)]}")
    return error("this is not the name of a map", words[0], "")
