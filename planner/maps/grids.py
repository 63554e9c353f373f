"""Finds the boards of a file, and reads each as a grid of characters or as a table."""

import re
from functools import partial

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.maps.alphabet import Alphabet, own_alphabet
from planner.maps.boards import Board, only_board
from planner.maps.formats import Format, Matrix
from planner.maps.legend import folded, map_from_grid
from planner.maps.lines import Kind, Line, alphabet_of, paragraphs_of, separator_in
from planner.maps.map import Grid, Map, chunked
from planner.maps.rows import refuse_unseen_columns, tidy_grid
from planner.maps.runs import decoded_grid


def boards_in(
    source: Source, format: Format, wall: str | None, domain: Domain
) -> tuple[Alphabet, list[Board]]:
    """A file's boards as some rules see them, and how their cells are written."""
    if format.declared:
        return own_alphabet(domain), format.reader.find_boards(domain, source, format.start)
    alphabet = alphabet_of(domain, source, wall)
    if isinstance(source, Matrix):
        rows = [Line(number, text, Kind.ROW) for number, text in enumerate(source.text.split("\n"), 1)]
        return alphabet, [Board(rows, sized=True)]
    if "collection" not in domain.formats:
        return alphabet, [only_board(alphabet, source, paragraphs_of(alphabet, source))]
    from planner.maps.collections import all_boards

    return alphabet, all_boards(alphabet, source, paragraphs_of(alphabet, source))


def read_board(alphabet: Alphabet, source: Source, board: Board) -> Map:
    if board.mistake:
        raise board.mistake.amended()
    texts, lines = board.texts, [row.number for row in board.rows]
    if _is_staggered(alphabet, texts):
        title = "this board has hexagons, as in Hexoban, or triangles, and the rules have squares"
        raise InputError(title, Span(source, lines[0]))
    grid = tidy_grid(alphabet, texts, lines, board.column)
    is_doubtful = alphabet.wall or any(map(alphabet.strangers.search, grid.rows))
    separator = " " if isinstance(source, Matrix) else None
    if is_doubtful and not (separator or board.cells):
        separator = separator_in(alphabet, texts)
    if separator is not None:
        from planner.maps.tables import read_table

        result = read_table(alphabet, source, board, separator)
    elif alphabet.wall not in (None, "none"):
        raise InputError("`--wall` is for tables and pictures, and this is a grid", Span(source, lines[0]))
    else:
        grid = _in_legend(alphabet, source, board, grid)
        if "ragged" in alphabet.domain.formats and grid.stride == 1:
            refuse_unseen_columns(grid, source)
        result = map_from_grid(alphabet.domain, grid, grid.span(source, 0, 0))
    shape, pieces = {result.rows, result.columns}, sum(map(len, result.things.values()))
    if "by_line" in alphabet.domain.formats and not board.sized and pieces > 2 and shape == {1, pieces + 1}:
        hint = f"write a line for each row; to keep one row or column, put `1 {pieces + 1}` above it"
        raise InputError("this list of cells does not give the board's shape", result.span, hint=hint)
    result.title = board.title
    result.solutions = tuple(
        Source(source.name, "\n" * (moves[0].number - 1) + _unwrapped(moves)) for moves in board.solutions
    )
    return result


def _is_staggered(alphabet: Alphabet, rows: list[str]) -> bool:
    """Whether only every other column is used, and each row is shifted against the last."""
    if len(rows) < 3 or " " not in alphabet.cells or not (alphabet.walls or alphabet.notation):
        return False  # Rules for hexagons may have such spaces in their own legend.
    used = {at for at in (0, 1) for n, row in enumerate(rows) if row[(at + n) % 2 :: 2].strip(" -_")}
    return len(used) == 1 and any(len(row.strip(" -_")) > 2 for row in rows)


def _unwrapped(moves: list[Line]) -> str:
    """A line may break in the middle of a count or a bracket, so coded moves go on one."""
    text = "\n".join(line.text for line in moves)
    return re.sub(r"\s*\n\s*", "", text) if re.search(r"[\d(]", text) else text


def _in_legend(alphabet: Alphabet, source: Source, board: Board, grid: Grid) -> Grid:
    if board.cells:
        grid = Grid([], grid.lines, board.column, stride=int(isinstance(board.cells, str)))
        return folded(grid._replace(rows=alphabet.translated([board.cells], partial(grid.span, source))))
    grid = decoded_grid(alphabet, source, board.rows, board.column) or grid
    if not alphabet.notation:
        return grid
    rows, width = grid.rows, alphabet.width
    if " " in alphabet.outside:  # The spaces at a row's end may have been trimmed.
        rows = [row.ljust(max(map(len, rows))) for row in rows]
    cells = [chunked(row, width) for row in rows]
    grid = grid._replace(stride=grid.stride * width)
    return grid._replace(rows=alphabet.translated(cells, partial(grid.span, source)))
