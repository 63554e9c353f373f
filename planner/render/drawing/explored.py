"""Shades the cells where a search expanded states."""

from collections.abc import Iterator

from planner.render.drawing.board import BoardPainter
from planner.render.scene import Group, Polygon, box
from planner.render.style import colours
from planner.render.style.colours import Colour

_STRENGTHS = (0.36, 0.5, 0.64, 0.8)
_ROOM_FOR_A_RIM = 12
_INSIDE_THE_RIM = 0.54


def level_of(states: int) -> int:
    """From 1, and one more each time the number of states is four times as great."""
    return min(len(_STRENGTHS), (states.bit_length() + 1) // 2)


def tint(board: BoardPainter, level: int) -> Colour:
    return colours.mix(board.terrain.floor_colour, colours.EXPLORED, _STRENGTHS[level - 1])


def shading(board: BoardPainter) -> Iterator[Group]:
    """A wash would muddy the ground's own colours, so a large cell keeps a rim of its own instead."""
    visits, side = board.story.explored or {}, board.size * _INSIDE_THE_RIM
    if board.size >= _ROOM_FOR_A_RIM:
        for cell, states in sorted(visits.items()):
            x, y = board.centre(cell)
            yield Group([Polygon(box(x - side / 2, y - side / 2, side, side), tint(board, level_of(states)))])
    elif visits:
        levels = bytearray(len(board.kinds))
        for cell, states in visits.items():
            levels[cell] = level_of(states)
        codes = levels.decode("latin-1")
        for level in sorted(set(levels) - {0}):
            yield Group([board.tiles(codes, {chr(level): colours.EXPLORED}, _STRENGTHS[level - 1])])
