"""Reads one board of a file of character grids."""

from planner.language.diagnostics import InputError, Source
from planner.language.domain import Domain
from planner.maps.boards import Board
from planner.maps.legend import map_from_grid
from planner.maps.map import Map
from planner.maps.rows import tidy_grid
from planner.maps.runs import decoded_grid


def read_board(domain: Domain, source: Source, board: Board) -> Map:
    if board.mistake:
        raise InputError(*board.mistake.diagnostic)
    texts, lines = [row.text for row in board.rows], [row.number for row in board.rows]
    grid = decoded_grid(domain, source, board.rows, board.column) or tidy_grid(
        domain, texts, lines, board.column
    )
    result = map_from_grid(domain, grid, grid.span(source, 0, 0))
    result.title = board.title
    result.solutions = tuple(
        Source(source.name, "\n" * (moves[0].number - 1) + "\n".join(line.text for line in moves))
        for moves in board.solutions
    )
    return result
