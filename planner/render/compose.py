"""Lays a story out as a scene: a heading, the board, its legend, and the list of events."""

import math
from collections.abc import Iterator
from functools import partial

from planner.language.diagnostics import printable
from planner.render.drawing import layering
from planner.render.drawing.badges import coloured
from planner.render.drawing.board import BoardPainter, cell_size, grid_of
from planner.render.drawing.hops import routes_of
from planner.render.drawing.legend import legend, swatches
from planner.render.drawing.text import LINE, TEXT, event_list, rulers, shortened
from planner.render.events import events_of
from planner.render.scene import Group, Scene, Shape, TextLabel, as_part, text_width
from planner.render.story import Story, cost_text, spread
from planner.render.style import colours
from planner.render.style.outlines import Point

_MARGIN = 18
_NARROWEST = 400
_GIF_FRAMES = 150
_ZOOMED_CELL, _MOST_DETAILED_CELLS = 22, 128 * 128  # A page can zoom, so its cells keep their details.
_PANEL, _SMALLEST_PANEL_CELL, _GUTTER = 320, 20, 26  # For three boards side by side.
_STRIP = 740
_SMALL_BOARD, _SMALLEST_STRIP_CELL, _MOST_SMALL_BOARDS = 170, 14, 12  # For a board at each time step.


def compose(story: Story, *, animated: bool = False) -> Scene:
    problem, events = story.problem, events_of(story)
    left, top = math.ceil(_MARGIN + text_width(str(problem.rows), 10) + 6), _MARGIN + 66
    board = BoardPainter(story, (left, top), cell_size(story), animated)
    columns = math.ceil(grid_of(problem).extent[0])
    panel_size = min(board.size, _PANEL // columns)
    in_panels = not animated and story.steps and board.is_crowded and panel_size >= _SMALLEST_PANEL_CELL
    if in_panels:
        top += 20
        board = BoardPainter(
            story, (left + grid_of(problem, size=panel_size).extent[0] + _GUTTER, top), panel_size, False
        )
    routes, bottom = routes_of(board), top + board.height
    if in_panels:
        items = [*_ends(board, left), *layering.moves_alone(board, events, routes)]
        right = left + 3 * board.width + 2 * _GUTTER
        listed = partial(event_list, corner=(left, bottom + 16), height=9 * LINE, width=right - left)
    else:
        items = [Group(list(rulers(board))), *layering.whole(board, events, routes)]
        right = left + board.width
        listed = partial(event_list, corner=(right + 30, top), height=max(board.height, 9 * LINE))
    right = max(right, left + _NARROWEST)
    if events:
        listing, side, foot = listed(story.noun, coloured(events, routes))
        items, right, bottom = items + listing, max(right, side), max(bottom, foot)
    if story.timed and not animated:
        strip, side, bottom = _time_steps(story, (left, bottom), max(right, left + _STRIP))
        items, right = items + strip, max(right, side)
    entries, bottom = legend(board, (left, bottom + 26), right)
    items.append(Group(entries))
    caption = shortened(printable(story.caption), 110)
    right = max(right, left + text_width(caption, TEXT + 1))
    title = shortened(story.title, int((right - left) / text_width("n", 20)))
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
    board = BoardPainter(story, (math.ceil(text_width(str(problem.rows), 10)) + 10, 20), size, True)
    items = [Group(list(rulers(board))), *layering.whole(board, events_of(story), routes_of(board))]
    width = math.ceil(board.corner[0] + board.width + 8)
    height = math.ceil(board.corner[1] + board.height + 8)
    entries = {name: swatch((0, 0)) for name, swatch in swatches(board).items()}
    return Scene(width, height, story.title, items, board.tracks, board.grid), entries


def bare(story: Story) -> Scene:
    """Only the board, edge to edge, and of one size for every state."""
    board = BoardPainter(story, (0, 0), cell_size(story), animated=False)
    items = layering.whole(board, [], routes_of(board))
    width, height = math.ceil(board.width), math.ceil(board.height)
    return Scene(width, height, story.title, items, board.tracks, board.grid)


def shown_steps(steps: int) -> list[int]:
    """The steps that a GIF has a frame for."""
    return spread(steps, _GIF_FRAMES)


def _captions(story: Story, caption: str, at: Point, animated: bool) -> Iterator[Group]:
    label = partial(TextLabel, at, size=TEXT + 1, colour=colours.MUTED, anchor="start")
    yield Group([label(caption)], story.steps)
    for step in shown_steps(story.steps)[:-1] if animated else ():
        cost = cost_text(story.problem, story.frames[step].cost)
        progress = f"{story.noun} {step:,} of {story.steps:,}, cost {cost}"
        yield Group([label(progress)], step, step, still=False)


def _ends(board: BoardPainter, left: float) -> Iterator[Group]:
    """The first and the last position, on either side of a board."""
    story, top, pitch = board.story, board.corner[1], board.width + _GUTTER
    yield Group(list(rulers(BoardPainter(story, (left, top), board.size, animated=False))))
    yield layering.snapshot(story, 0, (left, top), board.size)
    yield layering.snapshot(story, story.steps, (left + 2 * pitch, top), board.size)
    for n, name in enumerate(("start", "moves", "end")):
        yield Group([TextLabel((left + n * pitch, top - 28), name, TEXT, colours.INK, "start", bold=True)])


def _time_steps(story: Story, corner: Point, right: float) -> tuple[list[Group], float, float]:
    """A small board for each time step, or for a few spread evenly, and their right and bottom edges."""
    problem, (x, bottom), items = story.problem, corner, list[Group]()
    size = min(24, _SMALL_BOARD // math.ceil(grid_of(problem).extent[0]))
    if size < _SMALLEST_STRIP_CELL or not story.steps:
        return items, x, bottom
    (width, height), side = grid_of(problem, size=size).extent, x
    for n, step in enumerate(spread(story.steps, _MOST_SMALL_BOARDS)[1:]):
        if not n or x + width > right:
            x, bottom = corner[0], bottom + 36 + height
        heading = TextLabel((x, bottom - height - 10), f"time {step}", 11, colours.MUTED, "start")
        items += [layering.snapshot(story, step, (x, bottom - height), size), Group([heading])]
        x, side = x + width + 14, max(side, x + width)
    return items, side, bottom
