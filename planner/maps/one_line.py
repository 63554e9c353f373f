"""Finds square boards that stand on a line each, as in a list of puzzles. Other words on the line are labels."""

import re
from collections.abc import Sequence
from math import isqrt

from planner.language.diagnostics import InputError, Source, Span
from planner.maps.alphabet import Alphabet, square_side
from planner.maps.boards import Board
from planner.maps.words import WORD, plain, unwrapped

_WIDEST_ROW = 15  # A board whose rows have more cells than this is taken to be square.


def boards_by_line(alphabet: Alphabet, source: Source, board: Board) -> list[Board]:
    """The board itself, unless its rows are boards."""
    lines = [list(WORD.finditer(unwrapped(row.text))) for row in board.rows]
    listed = tuple(plain(word[0]) for words in lines for word in words)
    if square_side(len(lines)) and len(listed) == len(lines) and alphabet.cells.keys() >= set(listed):
        return [board if board.sized else board._replace(cells=listed)]  # A cell on each line.
    # A line's number may stand first. Then only skipping it gives every line the same cells.
    cuts = ([_cells(alphabet, words, skipped) for words in lines] for skipped in (1, 0))
    found = min(cuts, key=lambda cut: (cut.count(()), len(set().union(*cut))))
    whole = [cells for cells in found if cells]
    if board.sized or board.mistake or 2 * len(whole) <= len(lines):
        return [board]
    things = {text for text, glyph in alphabet.legend.items() if glyph.things}
    if things:  # No piece stands in every row of one board.
        is_list = bool(things.intersection(*whole))
    else:
        is_labelled = isinstance(found[0], str) and len(lines[0]) > 1
        is_list = is_labelled or _WIDEST_ROW < len(whole[0]) != len(lines)
    if not is_list and len(lines) > 1:
        return [board]
    boards = []
    for row, cells in zip(board.rows, found, strict=True):
        mistake = InputError("this line holds no square board, as the others do", Span(source, row.number))
        column = row.text.find(cells) + 1 if isinstance(cells, str) else 1
        boards.append(Board([row], column=column, mistake=None if cells else mistake, cells=cells))
    return boards


def _cells(alphabet: Alphabet, found: list[re.Match[str]], skipped: int) -> Sequence[str]:
    """A board that is one word, or that has a word for each cell."""
    words = [word[0] for word in found]
    squares = [word for word in words if alphabet.is_square(word)]
    if square_side(len(words)):
        return tuple(map(plain, words))
    window = tuple(map(plain, words[skipped:][: isqrt(len(words)) ** 2]))
    if square_side(len(set(window))) and len(set(window)) == len(window):
        return window
    return squares[0] if len(squares) == 1 else ()
