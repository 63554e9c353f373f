"""Lays a story out as a scene: a heading, the board, its legend, and the list of events."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

from planner.language.tree import NONE
from planner.render.drawing import explored, icons, trail
from planner.render.drawing.board import DETAILED, DISGUISE_OPACITY, FOG_OPACITY, BoardPainter, cell_size
from planner.render.events import Event, events_of
from planner.render.scene import Group, Polygon, Polyline, Scene, Shape, TextLabel, as_part, box, text_width
from planner.render.story import Story, cost_text
from planner.render.style import colours
from planner.render.style.colours import Colour, mix
from planner.render.style.looks import Look, printable
from planner.render.style.outlines import Point
from planner.render.style.terrain import SHADE

Swatch: TypeAlias = Callable[[Point], list[Shape]]

_MARGIN = 18
_TEXT, _LINE = 13, 24
_NARROWEST = 400
_LONGEST_EVENT, _LONGEST_NAME = 52, 40
_MOST_IN_LEGEND = 36
_GIF_FRAMES = 150
_ZOOMED_CELL, _MOST_DETAILED_CELLS = 22, 128 * 128  # A page can zoom, so its cells keep their details.


def compose(story: Story, *, animated: bool = False) -> Scene:
    problem, events = story.problem, events_of(story)
    left = _MARGIN + text_width(str(problem.rows - 1), 10) + 6
    board = BoardPainter(story, (math.ceil(left), _MARGIN + 66), cell_size(story), animated)
    left, top = board.corner
    items = [Group(list(_rulers(board))), *_map(board, events)]
    right = left + max(board.width, _NARROWEST)
    bottom = top + board.height
    if events:
        listing, right, foot = _event_list(
            story, events, (left + board.width + 30, top), max(board.height, 9 * _LINE)
        )
        right, bottom = max(right, left + _NARROWEST), max(bottom, foot)
        items += listing
    legend, bottom = _legend(list(_entries(board)), (left, bottom + 26), right)
    items.append(Group(legend))
    caption = _shortened(printable(story.caption), 110)
    right = max(right, left + text_width(caption, _TEXT + 1))
    title = _shortened(story.title, int((right - left) / text_width("n", 20)))
    items.append(Group([TextLabel((left, _MARGIN + 9), title, 19, colours.INK, "start", bold=True)]))
    items += as_part("caption", _captions(story, caption, (left, _MARGIN + 33), animated))
    description = printable(f"{story.title}. {story.caption}")
    width, height = math.ceil(right + _MARGIN), math.ceil(bottom + _MARGIN)
    return Scene(width, height, description, items, board.tracks, board.grid)


def for_page(story: Story) -> tuple[Scene, dict[str, list[Shape]]]:
    """The animated board alone, and each entry of its legend as shapes around the origin."""
    problem, size = story.problem, cell_size(story)
    if problem.rows * problem.columns <= _MOST_DETAILED_CELLS:
        size = max(size, _ZOOMED_CELL)
    board = BoardPainter(story, (math.ceil(text_width(str(problem.rows - 1), 10)) + 10, 20), size, True)
    items = [Group(list(_rulers(board))), *_map(board, events_of(story))]
    width, height = (
        math.ceil(board.corner[0] + board.width + 8),
        math.ceil(board.corner[1] + board.height + 8),
    )
    legend = {name: swatch((0, 0)) for name, swatch in list(dict(_entries(board)).items())[:_MOST_IN_LEGEND]}
    return Scene(width, height, story.title, items, board.tracks, board.grid), legend


def bare(story: Story) -> Scene:
    """Only the board, edge to edge, and of one size for every state."""
    board = BoardPainter(story, (0, 0), cell_size(story), animated=False)
    width, height = math.ceil(board.width), math.ceil(board.height)
    return Scene(width, height, story.title, _map(board, []), board.tracks, board.grid)


def shown_steps(steps: int) -> list[int]:
    """The steps that a GIF has a frame for."""
    return [*range(0, steps, max(1, math.ceil(steps / _GIF_FRAMES))), steps]


def _map(board: BoardPainter, events: Sequence[Event]) -> list[Group]:
    below = [
        *board.cells(),
        *as_part("explored", explored.shading(board)),
        *board.numbers(),
        *as_part("route", trail.route(board)),
        *board.tokens(),
        *as_part("marker", board.standing()),
    ]
    return [*below, *board.fog(), *as_part("badge", trail.badges(board, events)), *board.movers()]


def _captions(story: Story, caption: str, at: Point, animated: bool) -> Iterator[Group]:
    label = partial(TextLabel, at, size=_TEXT + 1, colour=colours.MUTED, anchor="start")
    yield Group([label(caption)], story.steps)
    for step in shown_steps(story.steps)[:-1] if animated else ():
        frame, noun = story.frames[step], "turn" if story.is_game else "move"
        text = f"{noun} {step:,} of {story.steps:,}, cost {cost_text(story.problem, frame.cost)}"
        yield Group([label(text)], step, step, still=False)


def _rulers(board: BoardPainter) -> Iterator[Shape]:
    """Row and column numbers, as many as fit."""
    problem, (left, top) = board.problem, board.corner
    needed = text_width(str(max(problem.rows, problem.columns)), 10) * (1.5 if board.size >= DETAILED else 3)
    every = next(
        n for n in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10**4, 10**6, 10**8) if n * board.size >= needed
    )
    ink = mix(colours.MUTED, colours.PAPER, 0.2)
    for row in range(0, problem.rows, every):
        yield TextLabel((left - 6, board.point(0, row)[1]), str(row), 10, ink, "end")
    for column in range(0, problem.columns, every):
        yield TextLabel((board.point(column, 0)[0], top - 9), str(column), 10, ink)


def _event_list(
    story: Story, events: Sequence[Event], corner: Point, height: float
) -> tuple[list[Group], float, float]:
    """The items, and their right and bottom edges."""
    (left, top), items = corner, list[Group]()
    room = int(height // _LINE) - 1
    shown = events if len(events) <= room else events[: room - 1]
    when = left + 26 + text_width(max((event.when for event in shown), key=len).rjust(3), _TEXT)
    right, y = when, top + 8
    items.append(Group([TextLabel((when, y), "turn" if story.is_game else "move", 11, colours.MUTED, "end")]))
    for number, event in enumerate(shown, 1):
        text, y = _shortened(event.text, _LONGEST_EVENT), y + _LINE
        shapes = icons.badge((left + 8, y), 8.5, str(number), event.failed)
        shapes.append(TextLabel((when, y), event.when, _TEXT, colours.MUTED, "end"))
        shapes.append(TextLabel((when + 12, y), text, _TEXT, colours.INK, "start"))
        items.append(Group(shapes, event.last))
        right = max(right, when + 12 + text_width(text, _TEXT))
    if rest := events[len(shown) :]:
        text, y = f"and {len(rest):,} more", y + _LINE
        items.append(Group([TextLabel((when + 12, y), text, _TEXT, colours.MUTED, "start")], rest[0].last))
        right = max(right, when + 12 + text_width(text, _TEXT))
    return items, right, y + 8


def _legend(entries: list[tuple[str, Swatch]], corner: Point, right: float) -> tuple[list[Shape], float]:
    shapes, (x, y) = list[Shape](), corner
    for name, swatch in list(dict(entries).items())[:_MOST_IN_LEGEND]:
        name = _shortened(name, _LONGEST_NAME)
        width = 26 + text_width(name, _TEXT)
        if x > corner[0] and x + width > right:
            x, y = corner[0], y + _LINE + 2
        shapes += [*swatch((x + 9, y)), TextLabel((x + 25, y), name, _TEXT, colours.INK, "start")]
        x += width + 16
    return shapes, y + 8


def _entries(board: BoardPainter) -> Iterator[tuple[str, Swatch]]:
    story, terrain, markers = board.story, board.terrain, board.markers
    floor, first = terrain.floor_colour, story.frames[0]
    yield markers.agent.name, partial(_icon, markers.agent._replace(label=""))
    if len(set(story.path)) > 1:
        ramp = [trail.route_colour(board, n / 5) for n in range(6)]
        yield markers.path.name, partial(_arrow, ramp)
    for cell, look in (*markers.standing(first.state), *markers.moving(first.state)):
        if cell != NONE and (look.shape != "ring" or look.name != "start" or len(board.frames) > 1):
            yield look.name, partial(_icon, look._replace(label="", number=0, faded=False))
    for look in terrain.legend(board.codes):
        if look.shape and board.size >= DETAILED:
            yield look.name, partial(_icon, look)
        else:
            fill = look.colour or floor
            yield (
                look.name,
                partial(_block, [mix(mix(fill, look.shade or fill, SHADE), colours.PAPER, board.paling)]),
            )
    if name := terrain.number_name():
        heat = [mix(floor, colours.HEAT, terrain.hottest * n / 3) for n in range(4)]
        yield name, lambda at: [*_block(heat, at), TextLabel(at, "n", 11, colours.INK)]
    if story.explored:
        most = max(story.explored.values())
        name = "explored" if most == 1 else f"explored, up to {most:,} times"
        yield (
            name,
            partial(_block, [explored.tint(board, level) for level in range(1, explored.level_of(most) + 1)]),
        )
    if story.is_game:
        for look in terrain.hidden_looks():
            yield (
                f"{look.name}, not found",
                partial(_block, [mix(look.colour or floor, floor, DISGUISE_OPACITY)]),
            )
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


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3].rstrip() + "..."
