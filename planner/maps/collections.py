"""Finds the levels of a collection, and their titles."""

import re
from collections.abc import Iterator
from itertools import groupby

from planner.language.domain import Domain
from planner.maps.grids import Board, Paragraph, lines_of
from planner.maps.lines import Kind, Line, title_of

_TITLE_FIELD = re.compile(r"[ \t;]*title[ \t]*:(.*)", re.IGNORECASE)
_OTHER_FIELD = re.compile(r"[ \t;]*[\w -]{1,20}:")
_COMMENT_START = re.compile(r"comment:\s*$", re.IGNORECASE)
_COMMENT_END = re.compile(r"comment[-_]end", re.IGNORECASE)


def all_boards(domain: Domain, paragraphs: list[Paragraph]) -> list[Board]:
    """The levels of a collection, each with the title that stands before or after it."""
    boards: list[list[Line]] = []
    notes: list[list[Line]] = [[]]  # Before each board, and after the last.
    commented = _comment_blocks(paragraphs)
    for paragraph in paragraphs:
        kept = [line for line in lines_of(domain, paragraph) if line.number not in commented]
        for is_board, lines in groupby(_mended(domain, kept), _is_row):
            if is_board:
                boards.append(list(lines))
                notes.append([])
            else:
                notes[-1] += [line for line in lines if line.kind is not Kind.SPACES]
    return [Board(rows, title) for rows, title in zip(boards, _titles(boards, notes), strict=True)]


def _comment_blocks(paragraphs: list[Paragraph]) -> set[int]:
    """The lines between `Comment:` and `Comment-End:`, which may hold anything."""
    inside: set[int] = set()
    start = None
    for paragraph in paragraphs:
        for number, text in enumerate(paragraph.texts, paragraph.line):
            if _COMMENT_START.match(text):
                start = number
            elif start and _COMMENT_END.match(text):
                inside.update(range(start + 1, number))
                start = None
    return inside


def _is_row(line: Line) -> bool:
    return line.kind is Kind.ROW


def _mended(domain: Domain, lines: list[Line]) -> Iterator[Line]:
    """A badly mistyped row must not cut its board in two, and a rule of dashes is no board."""
    for position, line in enumerate(lines):
        beside = [other for other in lines[max(0, position - 1) : position + 2] if other is not line]
        text, among_rows = line.text.strip(), sum(map(_is_row, beside))
        titled = position > 0 and lines[position - 1].kind is Kind.PROSE
        if line.kind is Kind.PROSE and among_rows == 2 and {text[0], text[-1]} <= domain.legend.keys():
            yield line._replace(kind=Kind.ROW)
        elif len(set(text)) == 1 and ((_is_row(line) and not among_rows) or (text[0] in "-=" and titled)):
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
