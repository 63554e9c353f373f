"""Counts the cells of a long text piece by piece, so that too many are refused before the text is built."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from planner.language.diagnostics import Source, Span
from planner.maps.rows import SEPARATORS, separated, words_in
from planner.maps.size import MAX_CELLS, check_size, too_large
from planner.maps.text import plain_text

_FEW_ROWS = 500  # In one piece. Where there are more, the middle one stands for them all.
_TITLES = 1 << 16  # Cells. Among such short rows, titles and comments are counted too.
_OPENING = re.compile(r"\n([ \t]*)(?:map|domain)\b")
_SIZE = re.compile(r"\n([ \t]*size[ \t]+)(\d{1,18})[ \t,]+(\d{1,18})[ \t]*(?:#.*)?(?![^\n])")
_HEADING = re.compile(r"\n[ \t]*(grid|layer)\b.*")


class _Excerpt(Source):
    """The one line of a file that a message shows."""

    def line(self, number: int) -> str:
        return self.text


class _Block:
    """Rows that follow one another."""

    def __init__(self, name: str, line: int, width: Callable[[str], int]) -> None:
        self.name, self.line, self.width = name, line, width
        self.first_row = ""
        self.widths: Counter[int] = Counter()
        self.limit = MAX_CELLS

    def add(self, text: str) -> None:
        text = text.strip("\n")
        self.first_row = self.first_row or text.partition("\n")[0]
        if (count := text.count("\n") + 1) < _FEW_ROWS:
            self.widths.update(map(self.width, text.split("\n")))
        else:
            middle = text[text.rfind("\n", 0, len(text) // 2) + 1 :].partition("\n")[0]
            self.widths[min(self.width(middle), len(text) // count)] += count
            self.limit = MAX_CELLS + _TITLES
        total = sum(width * rows for width, rows in self.widths.items())
        if total > self.limit:
            least = total / self.widths.total() / 2  # A line under half the mean width is taken for no row.
            if sum(width * rows for width, rows in self.widths.items() if width > least) > self.limit:
                raise too_large(Span(_Excerpt(self.name, self.first_row), self.line))


def measure_grids(name: str, pieces: Iterable[str]) -> None:
    """Each paragraph may be a grid. One that lies within a piece is small."""
    block = _Block(name, 1, _cells)
    for line, text in _numbered(pieces):
        end, gap, rest = text.partition("\n\n")
        block.add(end)
        if gap:
            start = rest.rpartition("\n\n")[2].lstrip("\n")
            block = _Block(name, line + text.count("\n", 0, len(text) - len(start)), _cells)
            block.add(start)


def measure_own_syntax(name: str, pieces: Iterable[str]) -> None:
    """The `size` line, the grid and each layer."""
    block = statement = None
    for line, text in _numbered(pieces):
        if statement is None:
            opening = _OPENING.search(text)
            statement = re.compile(rf"\n{opening[1] if opening else ''}\S")  # The whole file may be indented.
        if claim := _SIZE.search(text):
            at = line + text.count("\n", 0, claim.start(1))
            check_size(
                int(claim[2]),
                int(claim[3]),
                Span(_Excerpt(name, claim[0][1:]), at, len(claim[1]) + 1),
            )
        end = statement.search(text)
        if block:
            block.add(text[: end.start()] if end else text)
        if end:
            block = None
            if (last := [*_HEADING.finditer(text)][-1:]) and not statement.search(text, last[0].end()):
                at = line + text.count("\n", 0, last[0].end()) + 1
                block = _Block(name, at, _cells if last[0][1] == "grid" else lambda row: len(words_in(row)))
                block.add(text[last[0].end() :])


def _numbered(pieces: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each piece with the line break before it, and the number of the line which that break ends."""
    line = 0
    for piece in pieces:
        # Tidying is slow, and changes a count only where there are spaces or invisible characters.
        piece = piece.replace("\N{VARIATION SELECTOR-16}", "").replace("\N{NO-BREAK SPACE}", " ")
        if not piece.isascii() and not piece.replace("\n", "").replace("\t", "").isprintable():
            piece = plain_text(piece)
        yield line, "\n" + piece
        line += piece.count("\n")


def _cells(row: str) -> int:
    """The fewest cells that a row may stand for."""
    row = row.strip().strip('"')
    apart = row[1:2] in SEPARATORS and separated([row], row[1:2])
    return (len(row) + 1) // 2 if apart else len(row)
