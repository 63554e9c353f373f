"""Finds the boards in a file of character grids: one map, or a collection of levels."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.language.grammars import build_parser
from planner.maps.legend import map_from_grid
from planner.maps.lines import Kind, Line, classified, title_of
from planner.maps.map import MAX_CELLS, Map, too_large
from planner.maps.rows import tidy_grid
from planner.maps.syntax import span_at

_TITLE_FIELD = re.compile(r"[ \t;]*title[ \t]*:(.*)", re.IGNORECASE)
_OTHER_FIELD = re.compile(r"[ \t;]*[\w -]{1,20}:")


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
    _refuse_oversized(source)
    found: Any = _parser().parse(source.text)
    return list(found)


def _refuse_oversized(source: Source) -> None:
    """Looks for a paragraph with too many cells before the text is split, and so copied."""
    text, start = source.text, 0
    while len(text) - start > MAX_CELLS:
        if (gap := text.rfind("\n\n", start, start + MAX_CELLS)) >= 0:
            start = gap + 2
            continue
        end = gap if (gap := text.find("\n\n", start)) >= 0 else len(text)
        width = len(text[start : start + 10_000].partition("\n")[0])
        rows = text.count("\n", start, end)
        # A title and trailing blanks are not cells, so near the limit the rows themselves decide.
        if end - start - rows > MAX_CELLS + (MAX_CELLS // 8 if width > 1000 else 0):
            raise too_large(span_at(source, start))
        start = end + 2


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
        lines = _lines(domain, paragraph)
        if rows and "ragged" in domain.formats:
            break
        found = _between_first_and_last_row(lines)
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


def _lines(domain: Domain, paragraph: Paragraph) -> list[Line]:
    return [classified(domain, number, text) for number, text in enumerate(paragraph.texts, paragraph.line)]


def _between_first_and_last_row(lines: list[Line]) -> list[Line]:
    at = [position for position, line in enumerate(lines) if line.kind is Kind.ROW]
    if not at:
        return []
    first, last = at[0], at[-1]

    def continues(line: Line, row: Line) -> bool:
        """A line of spaces, or of strange characters, is a row if it is exactly as wide as one."""
        strange = line.kind is Kind.PROSE and not re.search(r"[^\W\d_]{2}|\d \d", line.text)
        return len(line.text) == len(row.text) and (strange or line.kind is Kind.SPACES)

    while first and continues(lines[first - 1], lines[first]):
        first -= 1
    while last + 1 < len(lines) and continues(lines[last + 1], lines[last]):
        last += 1
    return [line for line in lines[first : last + 1] if line.kind is not Kind.COMMENT]


def all_boards(domain: Domain, paragraphs: list[Paragraph]) -> list[Board]:
    """The levels of a collection, each with the title that stands before or after it."""
    boards: list[list[Line]] = []
    notes: list[list[Line]] = [[]]  # Before each board, and after the last.
    for paragraph in paragraphs:
        for is_board, lines in groupby(_mended(domain, _lines(domain, paragraph)), _is_row):
            if is_board:
                boards.append(list(lines))
                notes.append([])
            else:
                notes[-1] += [line for line in lines if line.kind is not Kind.SPACES]
    return [Board(rows, title) for rows, title in zip(boards, _titles(boards, notes), strict=True)]


def _is_row(line: Line) -> bool:
    return line.kind is Kind.ROW


def _mended(domain: Domain, lines: list[Line]) -> Iterator[Line]:
    """A badly mistyped row must not cut its board in two, and a rule of dashes is no board."""
    for position, line in enumerate(lines):
        beside = [other for other in lines[max(0, position - 1) : position + 2] if other is not line]
        text, among_rows = line.text.strip(), sum(map(_is_row, beside))
        if line.kind is Kind.PROSE and among_rows == 2 and {text[0], text[-1]} <= domain.legend.keys():
            yield line._replace(kind=Kind.ROW)
        elif _is_row(line) and not among_rows and len(set(text)) == 1:
            yield line._replace(kind=Kind.SPACES)
        else:
            yield line


def _titles(boards: list[list[Line]], notes: list[list[Line]]) -> Iterator[str | None]:
    """Whether titles precede or follow their boards shows at the two ends of the file."""
    if not boards:
        return
    fields = [[m[1].strip() for line in lines if (m := _TITLE_FIELD.match(line.text))] for lines in notes]
    names = [
        [line for line in lines if title_of(line) and not _OTHER_FIELD.match(line.text)] for lines in notes
    ]
    names_follow = bool(names[-1]) and not names[0]
    for position, rows in enumerate(boards):
        titled = fields[position + 1][:1] if fields[-1] else fields[position][-1:]
        near = names[position + 1][:1] if names_follow else names[position]
        near = near or [line for line in notes[position] if line.number == rows[0].number - 1]
        if position == 0 and not names_follow:
            near = near[-1:]  # The lines above it may describe the whole collection.
        yield titled[0] if titled else " ".join(title_of(line) or "" for line in near[-2:]) or None
