"""Finds the levels of a collection.

Users pick a level by its number, so a broken level must still count, and a title or an ornament must not.
Two facts settle most doubts: a level has one start, and its first and last rows are walls.
"""

from collections.abc import Iterator
from itertools import groupby

from planner.language.diagnostics import InputError, Source
from planner.maps.alphabet import Alphabet
from planner.maps.boards import Board, is_size, no_grid, rows_after_gap, sized_board
from planner.maps.lines import Kind, Line, is_rule
from planner.maps.notes import comment_blocks, refuse_other_games, titles_and_solutions
from planner.maps.one_line import boards_by_line


def all_boards(alphabet: Alphabet, source: Source, paragraphs: list[list[Line]]) -> list[Board]:
    """The levels of a collection, each with its title and its stored solutions."""
    shapes, commented = _Shapes(alphabet), comment_blocks(paragraphs)
    lines: list[Line] = []
    boards: list[Board] = []
    for paragraph in paragraphs:
        kept = [line for line in paragraph if line.number not in commented]
        lines += kept
        for rows in shapes.blocks(kept):
            boards.append(Board(rows))
            while len(boards) > 1 and shapes.is_torn(upper := boards[-2].rows, lower := boards[-1].rows):
                mistake = rows_after_gap(source, upper[-1], lower[0])
                boards[-2:] = [Board(upper + lower, mistake=boards[-2].mistake or mistake)]
    if shapes.starts and shapes.walls:
        refuse_other_games(alphabet.domain, source, lines)
    if any(shapes.has_start(board.rows) for board in boards):
        boards = [board for board in boards if shapes.is_level(board.rows)]
    boards = [part for board in boards for part in _shaped(alphabet, source, board)]
    if not any(shapes.has_start(board.rows) for board in boards):
        widths = {len(board.rows[0].text.strip()) for board in boards if len(board.rows) > 1 or board.cells}
        boards = [board for board in boards if not _is_heading(alphabet, board, widths)] or boards
    if not boards:
        raise no_grid(alphabet, source, paragraphs)
    return titles_and_solutions(alphabet.domain, boards, lines)


def _shaped(alphabet: Alphabet, source: Source, board: Board) -> list[Board]:
    """The levels in a block of rows: without a line for the size, and one for each line if they are listed."""
    formats = alphabet.domain.formats
    if "ragged" not in formats and is_size(board.rows[0]):
        try:
            board = sized_board(alphabet, source, board.rows)._replace(mistake=board.mistake)
        except InputError as error:
            return [board._replace(mistake=error)]
    return boards_by_line(alphabet, source, board) if "by_line" in formats else [board]


def _is_heading(alphabet: Alphabet, board: Board, widths: set[int]) -> bool:
    """`widths` are those of the boards with several rows. A line as wide may be a row that has come loose."""
    text = board.rows[0].text.strip()
    if len(board.rows) > 1 or board.mistake or (board.cells and not is_rule(text)):
        return False
    if "by_line" in alphabet.domain.formats and widths:
        is_number = text.isdecimal() and any(glyph.things for glyph in alphabet.legend.values())
        return is_number or is_size(board.rows[0]) or (len(text) not in widths and len(text) < 16)
    return len(set(text)) == 1 or (bool(widths) and (text.isdecimal() or is_size(board.rows[0])))


class _Shapes:
    """What the boards of one domain look like."""

    def __init__(self, alphabet: Alphabet) -> None:
        legend = alphabet.legend
        self.strangers, self.walls, self.signs = alphabet.strangers, alphabet.walls, set(alphabet.signs)
        self.ragged = "ragged" in alphabet.domain.formats
        self.starts = {c for c, glyph in legend.items() if "start" in glyph.places}
        self.floor = {" ", "\t"} | {c for c, glyph in legend.items() if not any(glyph[:-1])}
        self.blank = "".join(self.floor | self.signs)

    def blocks(self, lines: list[Line]) -> Iterator[list[Line]]:
        """The runs of rows in a paragraph. Doubtful lines go with them, or part them."""
        block: list[Line] = []
        gap: list[Line] = []
        for is_sure, group in groupby(lines, self._is_sure):
            if not is_sure:
                gap = list(group)
                continue
            for run in self._one_line_levels(list(group)):
                if block and gap and self._is_inside(block, gap, run):
                    block += [line for line in gap if line.kind is not Kind.COMMENT] + run
                else:
                    tail = self._attached(block, -1, gap)
                    if block:
                        yield block + tail
                    block = self._attached(run, 0, gap[len(tail) :][::-1])[::-1] + run
                gap = []
        if block := block + self._attached(block, -1, gap) or [line for line in gap if line.kind is Kind.ROW]:
            yield block

    def _is_sure(self, line: Line) -> bool:
        if line.kind is not Kind.ROW:
            return False
        if not self.walls or not self.walls.isdisjoint(line.text):
            return True
        return len(set(line.text.strip())) > 1 and not any(map(str.isalnum, line.text))

    def _one_line_levels(self, rows: list[Line]) -> Iterator[list[Line]]:
        """Coded levels may follow one another with nothing between them."""
        first = 0
        for position, row in enumerate(rows):
            if "|" in row.text and self.has_start([row]) and self.has_start(rows[first:position]):
                yield rows[first:position]
                first = position
        yield rows[first:]

    def _is_inside(self, upper: list[Line], gap: list[Line], lower: list[Line]) -> bool:
        """Whether some doubtful lines are part of a board, rather than between two."""
        if self.has_start(upper) and self.has_start(lower):
            return False
        # A line of spaces is an empty row, unless there is no start to tell that one level goes on.
        kinds = (Kind.ROW, Kind.SPACES) if self.has_start(upper + lower) else (Kind.ROW,)
        if all(line.kind in kinds and not line.text.strip(self.blank) for line in gap):
            return True
        closed = self._is_lid(upper[-1]) and self._is_lid(lower[0])
        if closed and len(upper) > 1 and len(lower) > 1:
            return False
        if all(line.kind is Kind.ROW or self._is_mistyped(line, upper[-1], lower[0]) for line in gap):
            return True
        return not closed and self._are_halves(upper, lower)

    def _is_mistyped(self, line: Line, above: Line, below: Line) -> bool:
        text = line.text.strip()
        if line.kind is not Kind.PROSE:
            return False
        if self.walls:
            return self._is_walled(line) or len(above.text) == len(line.text) == len(below.text)
        return self.ragged and not self.strangers.search(text[0] + text[-1])

    def _attached(self, block: list[Line], end: int, outwards: list[Line]) -> list[Line]:
        """The doubtful lines at one end of a board that are its rows. Past its outer wall, only floor is."""
        attached: list[Line] = []
        for line in outwards if block else ():
            if self._is_lid(block[end]):
                belongs = line.kind is Kind.ROW and set(line.text) <= self.floor
            else:
                belongs = line.kind is Kind.ROW or (line.kind is Kind.PROSE and self._is_walled(line))
            if not belongs:
                break
            attached.append(line)
        return attached

    def is_torn(self, upper: list[Line], lower: list[Line]) -> bool:
        """Whether an empty line has cut one board in two."""
        closed = self._is_lid(upper[-1]) and self._is_lid(lower[0])
        return lower[0].number == upper[-1].number + 2 and not closed and self._are_halves(upper, lower)

    def _are_halves(self, upper: list[Line], lower: list[Line]) -> bool:
        walled = self._is_walled(upper[-1]) and self._is_walled(lower[0])
        return walled and self.has_start(upper) != self.has_start(lower)

    def is_level(self, rows: list[Line]) -> bool:
        """Whether a block counts, in a file whose levels mark their start."""
        if len(rows) == 1 and not (self.signs and "|" in rows[0].text):
            text = rows[0].text.strip()
            if self._is_walled(rows[0]) and not self.strangers.search(text):
                return not set(text) <= self.walls | self.floor
            spelled = set(self.strangers.findall(text)) <= self.signs and not text.replace(" ", "").isalnum()
            return self.has_start(rows) and (self._is_walled(rows[0]) or spelled)
        if not self.walls:
            return True
        has_walls = any(self.walls.intersection(row.text) for row in rows)
        if self.has_start(rows):
            return has_walls or not all(self.strangers.search(row.text) for row in rows)
        filled = [row for row in rows if not set(row.text) <= self.walls | self.floor]
        framed = len({len(row.text) for row in rows}) == 1 and all(
            row.kind is Kind.PROSE and row.text.strip("".join(self.walls)).startswith(" ") for row in filled
        )
        return bool(filled) and not framed and has_walls

    def has_start(self, rows: list[Line]) -> bool:
        return any(row.kind is Kind.ROW and not self.starts.isdisjoint(row.text) for row in rows)

    def _is_walled(self, line: Line) -> bool:
        text = line.text.strip(self.blank)
        return bool(text) and text[0] in self.walls and text[-1] in self.walls

    def _is_lid(self, line: Line) -> bool:
        """Whether a line can be the first or last of a walled board."""
        if self.signs and "|" in line.text:
            return True
        stretch = any(wall * 2 in line.text for wall in self.walls) or not self.signs.isdisjoint(line.text)
        cells = set(line.text.strip(self.blank)) - self.floor - self.signs
        return stretch and cells == self.walls & set(line.text)
