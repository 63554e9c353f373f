"""Finds the rows of a character grid among the titles and comments of its file."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.language.grammars import build_parser
from planner.maps.legend import strangers
from planner.maps.lines import Kind, Line, classified, is_rule, title_of
from planner.maps.rows import SEPARATORS, separated, tidy_grid
from planner.maps.size import check_paragraphs
from planner.maps.syntax import quoted

_WORD = re.compile(r"[^\W\d_A-Z]{2}|\w \w")
_CELL = r"""(?:"(.)"|'(.)'|([^\s,;"'[\]]))"""
_LISTED = re.compile(rf"[ \t[]*{_CELL}(?: *[,;\t] *{_CELL})++[ \t,;\]]*")
_SIZE = re.compile(r'[ \t"]*(\d{1,9})(?:[ \t,;x"]+(\d{1,9}))?[ \t,;"]*')


class Paragraph(NamedTuple):
    """Lines with no empty line among them."""

    line: int
    texts: list[str]


class Board(NamedTuple):
    rows: list[Line]
    title: str | None
    column: int = 1  # Where the rows start in their lines.
    solutions: tuple[list[Line], ...] = ()
    mistake: InputError | None = None  # Kept until the level is read, so that it spoils no other.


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
    check_paragraphs(source)
    found: Any = _parser().parse(source.text)
    return list(found)


def lines_of(domain: Domain, paragraph: Paragraph) -> list[Line]:
    return [classified(domain, number, text) for number, text in enumerate(paragraph.texts, paragraph.line)]


def only_board(domain: Domain, source: Source, paragraphs: list[Paragraph]) -> Board:
    """The grid of a file that holds one. Text may stand above and below it."""
    rows: list[Line] = []
    above: list[Line] = []
    for paragraph in paragraphs:
        lines = lines_of(domain, paragraph)
        found = _without_rules(domain, source, _between_first_and_last_row(domain, lines), lines)
        if not rows:
            if len(found) == 1 and paragraph is not paragraphs[-1] and is_size(found[0]):
                found = []
            above += [line for line in lines if not found or line.number < found[0].number]
            rows = found
        elif found and not _are_notes(domain, found):
            raise rows_after_gap(source, rows[-1], found[0], " " in domain.legend)
    if not rows:
        raise no_grid(domain, source, paragraphs)

    def width(row: Line) -> int:
        if not is_size(row) and _LISTED.fullmatch(row.text) and "," not in domain.legend:
            return len(re.findall(_CELL, row.text))
        cells = tidy_grid(domain, [row.text], [row.number]).rows[0]
        return 0 if is_size(row) and strangers(domain).search(cells) else len(cells)

    # Above a grid of letters, numbers that are no size have always been free to be a title.
    counted = any(map(str.isdecimal, domain.legend))
    sized = [line for line in above[-1:] if counted and is_size(line)]
    rows = without_size_line(source, rows, width, *sized)
    titles = (title_of(line) for line in above if line.kind is Kind.PROSE and line not in sized)
    return Board(_unquoted(domain, source, rows), next(titles, None))


def no_grid(domain: Domain, source: Source, paragraphs: list[Paragraph]) -> InputError:
    hint = f"a grid of {domain.name} is written with the characters {' '.join(list(domain.legend)[:40])}"
    return InputError(
        "there is no grid here", Span(source, paragraphs[0].line if paragraphs else 1), hint=hint
    )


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


def without_size_line(
    source: Source, rows: list[Line], width: Callable[[Line], int], above: Line | None = None
) -> list[Line]:
    """Checks a line that gives the size, in either order or as one number. It is `above`, or the first row."""
    line, rest = (above, rows) if above else (rows[0], rows[1:])
    found = _SIZE.fullmatch(line.text)
    if not found or not rest:
        return rows
    size = len(rest), width(rest[0])
    fits = sorted(size) == sorted(map(int, found.groups(found[1])))
    span = Span(source, line.number, found.start(1) + 1, len(line.text.strip()))
    if not above and width(line) == size[1]:
        if fits and found[2]:
            hint = (
                "put an empty line under it if it is the size, and a line with the size above it if it is not"
            )
            raise InputError("this line may be the size, or the first row", span, hint=hint)
        return rows
    if not fits and found[2]:
        label = f"there are {size[0]} rows, and the first has {size[1]} cells"
        raise InputError("this size does not match the rows below it", span, label)
    return rest if fits else rows


def _unquoted(domain: Domain, source: Source, rows: list[Line]) -> list[Line]:
    """The bare cells of rows that are written as lists, with quotes, brackets or uneven spaces."""
    texts = [row.text for row in rows]
    if not domain.legend.keys().isdisjoint(",;\"'[]") or not _LISTED.fullmatch(texts[0]):
        return rows
    if any(separated(texts, separator) for separator in SEPARATORS):
        return rows
    bare = []
    for row in rows:
        cells = list(re.finditer(_CELL, row.text))
        for cell in cells:
            if strangers(domain).match(character := cell[cell.lastindex or 0]):
                span = Span(source, row.number, cell.start() + 1, len(cell[0]))
                raise InputError(f"{quoted(character)} is not in the legend of {domain.name}", span)
        if not _LISTED.fullmatch(row.text):
            hint = "write one character for each cell, with a separator between every two"
            raise InputError("this row is not written like the first", Span(source, row.number), hint=hint)
        bare.append(row._replace(text="".join(cell[cell.lastindex or 0] for cell in cells)))
    return bare


def _are_notes(domain: Domain, lines: list[Line]) -> bool:
    """Below a ragged grid any width would do for a row, so only its characters tell."""
    return "ragged" in domain.formats and not any(
        2 * len(strangers(domain).findall(text)) < len(text) and not is_rule(text) and not text.isalpha()
        for text in ("".join(line.text.split()).strip("".join(domain.outside)) for line in lines)
    )


def _without_rules(domain: Domain, source: Source, rows: list[Line], lines: list[Line]) -> list[Line]:
    """A line of dashes beside a title is its underline, but in some legends it is also a row."""
    prose = {line.number: line for line in lines if line.kind is Kind.PROSE}
    for end, outwards in ((0, -1), (-1, 1)):
        title = prose.get(rows[end].number + outwards) if rows else None
        if not title or not is_rule(rule := rows[end].text):
            continue
        rest = rows[1:] if end == 0 else rows[:-1]
        could_be_row = rest and not strangers(domain).search(rule.strip())
        if could_be_row and (
            len(rule) == len(rest[end].text) or ("ragged" in domain.formats and len(rule) != len(title.text))
        ):
            hint = "remove it if it belongs to the text; if it is a row, put an empty line between the two"
            span = Span(source, rows[end].number, 1, len(rule))
            raise InputError("this line may be a row, or a rule beside the text", span, hint=hint)
        rows = rest
    return rows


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
        alike = len(line.text) == len(row.text) and not (line.kind is Kind.PROSE and is_rule(row.text))
        return alike and (strange or mistyped or line.kind is Kind.SPACES)

    while first and continues(lines[first - 1], lines[first]):
        first -= 1
    while last + 1 < len(lines) and continues(lines[last + 1], lines[last]):
        last += 1
    return [line for line in lines[first : last + 1] if line.kind is not Kind.COMMENT]
