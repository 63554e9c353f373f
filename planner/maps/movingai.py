"""Reads the Moving AI Lab's `.map` and `.scen` files."""

import re
from typing import Any, NamedTuple, NoReturn

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.maps.alphabet import own_alphabet
from planner.maps.legend import check_widths, map_from_grid
from planner.maps.lines import Kind, classified
from planner.maps.map import Map
from planner.maps.rows import tidy_grid
from planner.maps.size import check_paragraphs, check_size
from planner.maps.syntax import expecting, parser, quoted, span_at, token_span, unexpected, whole_number
from planner.maps.text import only_lines

_HEADER = "a `.map` starts with the lines `type octile`, `height H`, `width W` and `map`"
_HEADER_END = re.compile(r"^[ \t]*map\b.*\n", re.MULTILINE | re.IGNORECASE)
_HEADER_LENGTH = 10_000
_QUERY_LENGTH = 2000
_FIELDS = ("bucket", "width", "height", "start x", "start y", "goal x", "goal y", "optimal length")
_LAYOUT = f"a query is: bucket, map, {', '.join(_FIELDS[1:])}"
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
    span: Span

    @property
    def text(self) -> str:
        """What its answer depends on, besides the map."""
        return repr(self[1:-1])


def read_map(domain: Domain, source: Source, start: int) -> Map:
    """`start` is the offset of the header."""
    ending = _HEADER_END.search(source.text, start, start + _HEADER_LENGTH)
    end = ending.end() if ending else start + _HEADER_LENGTH
    header = only_lines(source, start, end)
    with expecting(header, _HEADER):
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
    check_widths(
        grid._replace(rows=grid.rows[: size["height"]]), source, size["width"], "the header's width is"
    )
    if len(lines) != size["height"]:
        few = len(lines) < size["height"]
        span = span_at(source, len(source.text.rstrip())) if few else grid.span(source, size["height"], 0)
        title = f"the map has too {'few' if few else 'many'} rows"
        raise InputError(title, span, f"it has {len(lines)}", related=((spans["height"], "the height"),))
    return map_from_grid(domain, grid, span_at(source, start))


def read_queries(source: Source, start: int) -> list[Query | Span]:
    """`start` is the offset of the `version` line. Of a line that is no query, only its place is kept."""
    queries: list[Query | Span] = []
    for number, line in enumerate(source.text[start:].split("\n")[1:], span_at(source, start).line + 1):
        text = line.lstrip(' \t,;:"')
        is_heading = not queries and not re.search(r"\d", text)
        if text and not (is_heading or text.startswith(("#", "//")) or line[0] == ";"):
            queries.append(_query(text, Span(source, number, len(line) - len(text) + 1, len(text))))
    if not queries:
        raise InputError("the file has no queries", span_at(source, start))
    return queries


def _query(line: str, span: Span) -> Query | Span:
    text = line.replace(",", ".") if line.count(",") == 1 else line  # A lone comma is a decimal one.
    if len(line) > _QUERY_LENGTH or not (found := _QUERY.fullmatch(text)):
        return span
    width, height, start_x, start_y, goal_x, goal_y = map(int, found.groups()[2:-1])
    return Query(found[2], (height, width), (start_y, start_x), (goal_y, goal_x), float(found[9]), span)


def refuse_query(line: Span) -> NoReturn:
    """Says why a line is no query."""
    found = _WORD.finditer(line.text[:_QUERY_LENGTH])
    bucket, *words = (line._replace(column=line.column + word.start(), length=len(word[0])) for word in found)
    named = next((position for position, word in enumerate(words) if word.text.isdecimal() and position), 1)
    numbers = [bucket, *words[named:]]
    for word, field in zip(numbers, _FIELDS, strict=False):
        if not re.fullmatch(_LENGTH if field == _FIELDS[-1] else _WHOLE, word.text):
            raise unexpected(word, f"expected the {field}", _LAYOUT)
    if len(numbers) > len(_FIELDS):
        raise InputError("this query has too many numbers", numbers[len(_FIELDS)], hint=_LAYOUT)
    if len(numbers) < len(_FIELDS):
        end = Span(line.source, line.line, line.column + len(line.text.rstrip()))
        label = f"expected the {_FIELDS[len(numbers)]}"
        raise InputError("this query has too few numbers", end, label, _LAYOUT)
    raise InputError("this is not the name of a map", words[0], hint=_LAYOUT)
