"""Maps that list each simultaneous mover's start and goal, and the form of them that courses use."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from planner.language.diagnostics import InputError, Source, Span, counted
from planner.language.domain import Domain
from planner.maps.map import Item, Map
from planner.maps.obstacles import lay_walls
from planner.maps.size import check_size
from planner.maps.syntax import quoted
from planner.maps.values import cell_at

_FORM = "the file has the rows and columns, the grid, the number of agents, and each one's start and goal"
_WORD = re.compile(r'[^\s,;"]+')
_COMMENT = re.compile(r"(#(?![ \t#.@]*$)|//).*")


class Journey(NamedTuple):
    """Cells are (row, column)."""

    start: tuple[int, int]
    goal: tuple[int, int]
    span: Span


def place_movers(map: Map, journeys: Iterable[Journey], walls: bytes) -> Map:
    """A mover's goal goes into the one fixed cell of its own that the rules' goal names."""
    domain, movers = map.domain, map.domain.simultaneous
    assert movers
    kind = movers.kind.name
    named = {part.ref for part in movers.goal.walk()}
    homes = [a.name for a in domain.things[kind].cell_attributes if not a.changes and a in named]
    if len(homes) != 1:
        hint = f"its goal would need to name one cell of each {kind}, as in `{kind}(home: cell)`"
        raise InputError(f"{domain.name} has no place for the goal of each {kind}", map.span, hint=hint)
    items = map.things[kind] = []
    for *ends, span in journeys:
        cells = []
        for end, (row, column) in zip(("start", "goal"), ends, strict=True):
            cells.append(cell_at(map, row, column, f"this {end}", span))
            if walls[cells[-1]]:
                raise InputError(f"the {end} {(row, column)} is on a wall", span)
        items.append(Item(dict(zip((movers.position.name, *homes), cells, strict=True)), span))
    return map


def read_course(domain: Domain, source: Source) -> Map:
    """A size, rows of `.` and `@`, a count, and for each agent its start's row and column and then its goal's."""
    lines = _lines(source)
    (rows, columns), size = _numbers(lines, source, 2, "the numbers of rows and columns")
    check_size(rows, columns, size)
    walls = b"".join(_row(lines, source, columns) for _ in range(rows))
    (count,), counter = _numbers(lines, source, 1, f"the number of agents, after {counted(rows, 'row')}")
    journeys = []
    for number in range(1, count + 1):
        ends, span = _numbers(lines, source, 4, f"the start and the goal of agent {number} of {count}")
        journeys.append(Journey((ends[0], ends[1]), (ends[2], ends[3]), span))
    if extra := next(lines, None):
        raise InputError("there are too many agents", extra[1], related=((counter, f"the count is {count}"),))
    result = Map(domain, rows, columns, size)
    lay_walls(result, walls)
    return place_movers(result, journeys, walls)


_Lines = Iterator[tuple[list[str], Span]]


def _lines(source: Source) -> _Lines:
    """The words of each line that has any, from the first that starts with a number."""
    has_begun = False
    for number, line in enumerate(source.text.split("\n"), 1):
        words = _WORD.findall(_COMMENT.sub("", line))
        has_begun = has_begun or (bool(words) and words[0].isdecimal())
        if words and has_begun:
            yield words, Span(source, number, 1, len(line))


def _next(lines: _Lines, source: Source, wanted: str) -> tuple[list[str], Span]:
    if line := next(lines, None):
        return line
    end = Span(source, source.text.rstrip().count("\n") + 1)
    raise InputError("the file ends too soon", end, f"expected {wanted} after this", _FORM)


def _numbers(lines: _Lines, source: Source, count: int, wanted: str) -> tuple[list[int], Span]:
    words, span = _next(lines, source, wanted)
    if len(words) != count or not all(word.isdecimal() and len(word) < 10 for word in words):
        raise InputError(f"expected {wanted}", span, f"that is {counted(count, 'whole number')}", _FORM)
    return list(map(int, words)), span


def _row(lines: _Lines, source: Source, columns: int) -> bytes:
    words, span = _next(lines, source, "a row of the grid")
    cells = "".join(words)
    if strange := re.search(r"[^.@#]", cells):
        raise InputError(f"{quoted(strange[0])} is not a cell", span, "expected a row of `.` and `@`", _FORM)
    if len(cells) != columns:
        title = f"this row is too {'short' if len(cells) < columns else 'long'}"
        raise InputError(title, span, f"{len(cells)} cells, but the size says {columns}")
    return bytes(cell != "." for cell in cells)
