"""The legend: a swatch and a name for each look on the board."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import TypeAlias

from planner.language.tree import NONE
from planner.render.drawing import explored, icons, trail
from planner.render.drawing.board import DETAILED, DISGUISE_OPACITY, FOG_OPACITY, BoardPainter
from planner.render.drawing.text import LINE, TEXT, shortened
from planner.render.scene import Polygon, Polyline, Shape, TextLabel, box, text_width
from planner.render.style import colours
from planner.render.style.colours import Colour, mix
from planner.render.style.looks import Look
from planner.render.style.outlines import Point
from planner.render.style.terrain import SHADE

Swatch: TypeAlias = Callable[[Point], list[Shape]]

_LONGEST_NAME = 40
_MOST_ENTRIES = 36


def swatches(board: BoardPainter) -> dict[str, Swatch]:
    """By name. Where several looks share one, as a kind's pieces do, the first stands for all."""
    found: dict[str, Swatch] = {}
    for name, swatch in _entries(board):
        if len(found) < _MOST_ENTRIES:
            found.setdefault(name, swatch)
    return found


def legend(board: BoardPainter, corner: Point, right: float) -> tuple[list[Shape], float]:
    """The shapes, and their bottom edge."""
    shapes, (x, y) = list[Shape](), corner
    for name, swatch in swatches(board).items():
        name = shortened(name, _LONGEST_NAME)
        width = 26 + text_width(name, TEXT)
        if x > corner[0] and x + width > right:
            x, y = corner[0], y + LINE + 2
        shapes += [*swatch((x + 9, y)), TextLabel((x + 25, y), name, TEXT, colours.INK, "start")]
        x += width + 16
    return shapes, y + 8


def _entries(board: BoardPainter) -> Iterator[tuple[str, Swatch]]:
    story, terrain, markers = board.story, board.terrain, board.markers
    floor, first = terrain.floor_colour, story.frames[0]
    if board.problem.domain.has_agent:
        yield markers.agent.name, partial(_icon, markers.agent._replace(label=""))
    steered = (journey for journey in board.journeys if journey[0].is_steered)
    if any(NONE != a.cell != b.cell != NONE for journey in steered for a, b in pairwise(journey)):
        yield markers.path.name, partial(_arrow, [markers.path.colour or colours.MUTED])
    elif len(set(story.path)) > 1:
        yield markers.path.name, partial(_arrow, [trail.route_colour(board, n / 5) for n in range(6)])
    for cell, look, mover in (*markers.standing(first.state), *markers.moving(first.state)):
        if cell != NONE and (look.shape != "ring" or look.name != "start" or len(board.frames) > 1):
            has_letter = mover and not look.number and len(look.label) == 1 and look.shape != "triangle"
            sample = look._replace(label=look.label if has_letter else "", number=0, faded=False)
            yield look.name, partial(_icon, sample)
    if board.problem.domain.walls:
        yield "wall", lambda at: [Polyline([(at[0] - 8, at[1]), (at[0] + 8, at[1])], colours.INK, 3.5)]
    for look in terrain.legend(board.codes):
        if look.shape and board.size >= DETAILED:
            yield look.name, partial(_icon, look)
        else:
            fill = look.colour or floor
            shaded = mix(fill, look.shade or fill, SHADE)
            yield look.name, partial(_block, [mix(shaded, colours.PAPER, board.paling)])
    if name := terrain.number_name():
        heat = [mix(floor, colours.HEAT, terrain.hottest * n / 3) for n in range(4)]
        yield name, lambda at: [*_block(heat, at), TextLabel(at, "n", 11, colours.INK)]
    if story.explored:
        most = max(story.explored.values())
        name = "explored" if most == 1 else f"explored, up to {most:,} times"
        levels = range(1, explored.level_of(most) + 1)
        yield name, partial(_block, [explored.tint(board, level) for level in levels])
    if story.is_game:
        for look in terrain.hidden_looks():
            disguised = mix(look.colour or floor, floor, DISGUISE_OPACITY)
            yield f"{look.name}, not found", partial(_block, [disguised])
        if first.seen is not None:
            yield "not seen", partial(_block, [mix(floor, colours.FOG, FOG_OPACITY)])


def _icon(look: Look, at: Point) -> list[Shape]:
    return icons.icon(look, at, 8)


def _block(fills: Sequence[Colour], at: Point) -> list[Shape]:
    left, top, width = at[0] - 9, at[1] - 9, 18 / len(fills)
    stripes = [Polygon(box(left + n * width, top, 18 - n * width, 18), fill) for n, fill in enumerate(fills)]
    return [*stripes, Polygon(box(left, top, 18, 18), None, mix(fills[-1], colours.INK, 0.25), 0.8)]


def _arrow(ramp: Sequence[Colour], at: Point) -> list[Shape]:
    x, y = at
    lines = [Polyline([(x - 9 + 2.4 * n, y), (x + 4, y)], colour, 3) for n, colour in enumerate(ramp)]
    return [*lines, icons.arrowhead((x + 5, y), 6, 90, ramp[-1])]
