"""Finds the levels of a collection.

Users pick a level by its number, so a broken level must still count, and a title or an ornament must not.
Two facts settle most doubts: a level has one start, and its first and last rows are walls.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from planner.language.diagnostics import Source
from planner.language.domain import Domain
from planner.maps.boards import Board, Paragraph, lines_of, rows_after_gap
from planner.maps.legend import strangers
from planner.maps.lines import Kind, Line, is_rule
from planner.maps.notes import comment_blocks, move_pattern, titles_and_solutions
from planner.maps.obstacles import named_wall
from planner.maps.runs import SIGNS, allows_runs

_WORD = re.compile(r"[^\W\d_]{3}")
_NUMBERING = re.compile(r"[ \t]\d+[ \t]|\d\s*$")  # In `# 2 #` and `## 2`, the number counts nothing.


def all_boards(domain: Domain, source: Source, paragraphs: list[Paragraph]) -> list[Board]:
    """The levels of a collection, each with its title and its stored solutions."""
    shapes, commented = _Shapes(domain), comment_blocks(paragraphs)
    lines: list[Line] = []
    boards: list[Board] = []
    for paragraph in paragraphs:
        kept = shapes.reclassified(
            [line for line in lines_of(domain, paragraph) if line.number not in commented]
        )
        lines += kept
        for rows in shapes.blocks(kept):
            boards.append(Board(rows, None))
            while len(boards) > 1 and shapes.is_torn(upper := boards[-2].rows, lower := boards[-1].rows):
                mistake = rows_after_gap(source, upper[-1], lower[0])
                boards[-2:] = [Board(upper + lower, None, mistake=boards[-2].mistake or mistake)]
    if any(shapes.has_start(board.rows) for board in boards):
        boards = [board for board in boards if shapes.is_level(board.rows)]
    else:
        tall = any(len(board.rows) > 1 for board in boards)
        boards = [board for board in boards if not _is_heading(board.rows, tall)]
    return titles_and_solutions(domain, boards, lines)


def _is_heading(rows: list[Line], others_are_tall: bool) -> bool:
    text = rows[0].text.strip()
    return len(rows) == 1 and (len(set(text)) == 1 or (others_are_tall and text.isdecimal()))


class _Shapes:
    """What the boards of one domain look like."""

    def __init__(self, domain: Domain) -> None:
        legend, wall = domain.legend, named_wall(domain)
        self.strangers, self.moves = strangers(domain), move_pattern(domain)
        self.ragged = "ragged" in domain.formats
        self.walls = {c for c, glyph in legend.items() if wall and wall in glyph.fields.items()}
        self.starts = {c for c, glyph in legend.items() if "start" in glyph.places}
        self.floor = {" ", "\t"} | {
            c
            for c, glyph in legend.items()
            if not (glyph.fields or glyph.places or glyph.things or glyph.values)
        }
        self.signs = set(SIGNS) if allows_runs(domain) else set()
        self.blank = "".join(self.floor | self.signs)

    def reclassified(self, lines: list[Line]) -> list[Line]:
        """Allows for what only a collection holds: coded rows, moves, and numbered or underlined titles."""
        for position, line in enumerate(lines):
            text = line.text.strip()
            beside = lines[max(0, position - 1) : position + 2]
            if is_rule(text) and any(other.kind is Kind.PROSE and other is not line for other in beside):
                lines[position] = line._replace(kind=Kind.SPACES)
            elif foreign := self.strangers.findall(text):
                lines[position] = line._replace(kind=self._kind(line, foreign))
        if not self.ragged and len(lines) > 2 and lines[0].text.strip().isdecimal():
            number, first, second = (len(line.text.strip()) for line in lines[:3])
            if number < first == second and 2 * number <= first + 1:
                lines[0] = lines[0]._replace(kind=Kind.PROSE)
        return lines

    def _kind(self, line: Line, foreign: list[str]) -> Kind:
        text = line.text.strip()
        mistyped = [character for character in foreign if character not in self.signs]
        if self.signs and (not self.walls or self.walls.intersection(text)):
            if "|" in text and 4 * len(mistyped) < len(text) and not text.startswith((";", "//", "::")):
                return Kind.ROW
            if not mistyped:
                return Kind.PROSE if _NUMBERING.search(text) or not self.walls else Kind.ROW
        worded = len(set(mistyped)) > 1 and _WORD.search(text)
        if line.kind is Kind.ROW and (worded or (self.moves.fullmatch(text) and len(foreign) == len(text))):
            return Kind.PROSE
        return line.kind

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
        if all(line.kind is Kind.ROW and set(line.text) <= self.floor for line in gap):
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
        return not self.strangers.search(text[0] + text[-1]) and (
            self.ragged or len(line.text) == len(above.text)
        )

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
        if self.has_start(rows):
            return any(
                self.walls.intersection(row.text) or not self.strangers.search(row.text) for row in rows
            )
        filled = [row for row in rows if not set(row.text) <= self.walls | self.floor]
        framed = len({len(row.text) for row in rows}) == 1 and all(
            row.kind is Kind.PROSE and row.text.strip("".join(self.walls)).startswith(" ") for row in filled
        )
        return bool(filled) and not framed and any(self.walls.intersection(row.text) for row in rows)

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
        return stretch and set(line.text.strip(self.blank)) - self.floor - self.signs == self.walls & set(
            line.text
        )
