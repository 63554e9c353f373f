"""Finds the boards in a file of character grids: one map, or a collection of levels."""

import re
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.language.grammars import build_parser
from planner.maps.legend import map_from_grid, strangers
from planner.maps.lines import Kind, Line, classified, title_of
from planner.maps.map import Map
from planner.maps.rows import tidy_grid

_WORD = re.compile(r"[^\W\d_A-Z]{2}|\w \w")


class Paragraph(NamedTuple):
    """Lines with no empty line among them."""

    line: int
    texts: list[str]


class Board(NamedTuple):
    rows: list[Line]
    title: str | None


class _Paragraphs(Transformer[Token, Any]):
    """Runs during the parse, so that the tokens of a long collection are not all held at once."""

    def start(self, paragraphs: list[Paragraph]) -> list[Paragraph]:
        return paragraphs

    def paragraph(self, rows: list[Token]) -> Paragraph:
        return Paragraph(rows[0].line or 1, [row.removesuffix("\n") for row in rows])


@cache
def _parser() -> Lark:
    return build_parser("grid", transformer=_Paragraphs())


def paragraphs_of(source: Source) -> list[Paragraph]:
    found: Any = _parser().parse(source.text)
    return list(found)


def read_board(domain: Domain, source: Source, board: Board) -> Map:
    grid = tidy_grid(domain, [row.text for row in board.rows], [row.number for row in board.rows])
    result = map_from_grid(domain, grid, grid.span(source, 0, 0))
    result.title = board.title
    return result


def only_board(domain: Domain, source: Source, paragraphs: list[Paragraph]) -> Board:
    """The grid of a file that holds one. Text may stand above and below it."""
    rows: list[Line] = []
    title = None
    for paragraph in paragraphs:
        lines = lines_of(domain, paragraph)
        if rows and "ragged" in domain.formats:
            break
        found = _between_first_and_last_row(domain, lines)
        if found and rows:
            related = ((Span(source, rows[-1].number + 1), "the grid ended here"),)
            hint = "remove the empty line, or start a comment with `;`"
            if " " in domain.legend:
                hint = "if the empty line was a row of spaces that an editor trimmed, put them back"
            raise InputError(
                "more rows follow an empty line", Span(source, found[0].number), "", hint, related
            )
        if not rows:
            above = [line for line in lines if not found or line.number < found[0].number]
            title = title or next((title_of(line) for line in above if line.kind is Kind.PROSE), None)
            rows = found
    if not rows:
        raise no_grid(domain, source, paragraphs)
    return Board(rows, title)


def no_grid(domain: Domain, source: Source, paragraphs: list[Paragraph]) -> InputError:
    hint = f"a grid of {domain.name} is written with the characters {' '.join(list(domain.legend)[:40])}"
    return InputError(
        "there is no grid here", Span(source, paragraphs[0].line if paragraphs else 1), hint=hint
    )


def lines_of(domain: Domain, paragraph: Paragraph) -> list[Line]:
    return [classified(domain, number, text) for number, text in enumerate(paragraph.texts, paragraph.line)]


def _between_first_and_last_row(domain: Domain, lines: list[Line]) -> list[Line]:
    at = [position for position, line in enumerate(lines) if line.kind is Kind.ROW]
    if not at:
        return []
    first, last = at[0], at[-1]

    def continues(line: Line, row: Line) -> bool:
        """A line of spaces, or of strange characters, is a row if it is exactly as wide as one."""
        opening = line.text.lstrip()[:1]
        opens_as_row = opening in domain.legend and not opening.isalnum()
        strange = line.kind is Kind.PROSE and (opens_as_row or not _WORD.search(line.text))
        mistyped = line.kind is not Kind.SPACES and len(strangers(domain).findall(line.text)) == 1
        return len(line.text) == len(row.text) and (strange or mistyped or line.kind is Kind.SPACES)

    while first and continues(lines[first - 1], lines[first]):
        first -= 1
    while last + 1 < len(lines) and continues(lines[last + 1], lines[last]):
        last += 1
    return [line for line in lines[first : last + 1] if line.kind is not Kind.COMMENT]
