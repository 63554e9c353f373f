"""Finds the rows of a grid or a table among the titles and comments of its file."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from planner.language.diagnostics import InputError, Source, Span
from planner.maps.alphabet import Alphabet
from planner.maps.lines import Kind, Line, is_rule, separator_in, title_of
from planner.maps.rows import tidy_grid
from planner.maps.words import holds_numbers, unwrapped

_SIZE = re.compile(r'[ \t"]*(\d{1,9})(?:[ \t,;x"]+(\d{1,9}))?[ \t,;"]*')


class Board(NamedTuple):
    rows: list[Line]
    title: str | None = None
    column: int = 1  # Where the rows start in their lines.
    solutions: tuple[list[Line], ...] = ()
    mistake: InputError | None = None  # Kept until the level is read, so that it spoils no other.
    sized: bool = False  # Its size was given, so every row is surely one.
    cells: Sequence[str] = ()  # All of a square board that stands on one line.

    @property
    def texts(self) -> list[str]:
        return [row.text for row in self.rows]


def only_board(alphabet: Alphabet, source: Source, paragraphs: list[list[Line]]) -> Board:
    """The board of a file that holds one. Text may stand above and below it."""
    rows: list[Line] = []
    for lines in paragraphs:
        at = [position for position, line in enumerate(lines) if line.kind is Kind.ROW]
        found = [line for line in lines[at[0] : at[-1] + 1] if line.kind is not Kind.COMMENT] if at else []
        found = _without_rules(alphabet, source, found, lines)
        is_lone_size = len(found) == 1 and lines is not paragraphs[-1] and is_size(found[0])
        if not (_are_notes(alphabet, found) if rows else is_lone_size):
            rows += found
    if not rows:
        raise no_grid(alphabet, source, paragraphs)
    is_table = holds_numbers(rows[-1].text) and separator_in(alphabet, [rows[-1].text]) is not None
    lines = [line for lines in paragraphs for line in lines if not is_table or line.kind is not Kind.SPACES]
    rows = [row for row in rows if row.kind is not Kind.SPACES or not is_table]
    above = [line for line in lines if line.number < rows[0].number]
    # Above a grid of letters, numbers that are no size are free to be a title.
    size = above.pop() if above and is_size(above[-1]) and (is_table or alphabet.has_digits) else None
    board = sized_board(alphabet, source, rows, size)
    filled = {line.number for line in lines}
    gaps = [(a, b) for a, b in pairwise(board.rows) if not filled.issuperset(range(a.number + 1, b.number))]
    double_spaced = len(gaps) == len(board.rows) - 1 > 1
    may_have_gaps = is_table and (board.sized or double_spaced)
    if gaps and not may_have_gaps:  # A row may be lost, or another map follow.
        raise rows_after_gap(source, *gaps[0], " " in alphabet.legend and not is_table)
    return board._replace(title=next((title_of(line) for line in above if line.kind is Kind.PROSE), None))


def no_grid(alphabet: Alphabet, source: Source, paragraphs: list[list[Line]]) -> InputError:
    name, characters = alphabet.domain.name, " ".join(list(alphabet.domain.legend)[:40])
    hint = f"a grid of {name} is written with the characters {characters}" if characters else ""
    span = Span(source, paragraphs[0][0].number if paragraphs else 1)
    return InputError(f"there is no grid here, nor any other form of map that {name} reads", span, hint=hint)


def rows_after_gap(source: Source, last: Line, first: Line, spaces_are_cells: bool = False) -> InputError:
    hint = "remove the empty line, or start a comment with `//`"
    if spaces_are_cells:
        hint += "; if it was a row of spaces that an editor trimmed, put them back"
    related = ((Span(source, last.number + 1), "the grid ended here"),)
    return InputError("more rows follow an empty line", Span(source, first.number), "", hint, related)


def is_size(line: Line) -> bool:
    """Whether a line holds two numbers and nothing else."""
    found = _SIZE.fullmatch(line.text)
    return bool(found and found[2])


def sized_board(alphabet: Alphabet, source: Source, rows: list[Line], above: Line | None = None) -> Board:
    """Checks a line that gives the size, in either order or as one number. It is `above`, or the first row."""
    line, rest = (above, rows) if above else (rows[0], rows[1:])
    found = _SIZE.fullmatch(line.text)
    if not found or not rest:
        return Board(rows)
    if separator := separator_in(alphabet, [rest[0].text, rest[-1].text]):
        width = sum(bool(cell.strip()) for cell in unwrapped(rest[0].text).split(separator))
        own_width = 2 if found[2] else 1
    else:
        width = len(tidy_grid(alphabet, [rest[0].text], []).rows[0])
        own_width = 0 if found[2] else len(found[1])
    fits = sorted((len(rest), width)) == sorted(map(int, found.groups(found[1])))
    span = Span(source, line.number, found.start(1) + 1, len(line.text.strip()))
    if not above and own_width == width:
        if fits and found[2] and len(rest) > 1:
            hint = "put an empty line under it if it is the size, and the size above it if it is not"
            raise InputError("this line may be the size, or the first row", span, hint=hint)
        return Board(rows)
    if not fits and found[2]:
        label = f"there are {len(rest)} rows, and the first has {width} cells"
        raise InputError("this size does not match the rows below it", span, label)
    return Board(rest, sized=True) if fits else Board(rows)


def _are_notes(alphabet: Alphabet, lines: list[Line]) -> bool:
    """Below a ragged grid any width would do for a row, so only its characters tell."""
    texts = ("".join(line.text.split()).strip(alphabet.outside) for line in lines)
    return "ragged" in alphabet.domain.formats and not any(
        (2 * len(alphabet.strangers.findall(text)) < len(text) and not is_rule(text) and not text.isalpha())
        or holds_numbers(line.text)
        for line, text in zip(lines, texts, strict=True)
    )


def _without_rules(alphabet: Alphabet, source: Source, rows: list[Line], lines: list[Line]) -> list[Line]:
    """A line of dashes beside a title is its underline, but in some legends it is also a row."""
    prose = {line.number: line for line in lines if line.kind is Kind.PROSE}
    for end, outwards in ((0, -1), (-1, 1)):
        title = prose.get(rows[end].number + outwards) if rows else None
        if not title or not is_rule(rule := rows[end].text):
            continue
        rest = rows[1:] if end == 0 else rows[:-1]
        is_ragged = "ragged" in alphabet.domain.formats and len(rule) != len(title.text)
        fits_as_row = rest and (is_ragged or len(rule) == len(rest[end].text))
        if fits_as_row and not alphabet.strangers.search(rule.strip()):
            hint = "remove it if it belongs to the text; if it is a row, put an empty line between the two"
            span = Span(source, rows[end].number, 1, len(rule))
            raise InputError("this line may be a row, or a rule beside the text", span, hint=hint)
        rows = rest
    return rows
