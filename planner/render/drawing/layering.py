"""Stacks the parts of one board, from the ground up."""

from collections.abc import Iterable, Sequence

from planner.language.tree import NONE
from planner.render.drawing import explored, trail
from planner.render.drawing.badges import badges
from planner.render.drawing.board import BoardPainter
from planner.render.drawing.hops import Route
from planner.render.drawing.walls import walls
from planner.render.events import Event
from planner.render.scene import Group, Polygon, Scene, as_part
from planner.render.story import Story
from planner.render.style import colours
from planner.render.style.outlines import Point

_PALING = 0.62
_FEW_ROUTES, _TAIL = 8, 3  # In motion, more movers than that each trail only their last few time steps.


def whole(board: BoardPainter, events: Sequence[Event], routes: Sequence[Route]) -> list[Group]:
    lines = as_part("route", trail.lines(board, routes))
    marks = as_part("badge", badges(board, events, routes))
    # In motion, a crowded board shows only the latest move's line once more would clutter its gaps.
    if board.is_crowded and 4 * sum(len(route.segments) for route in routes) > board.open_cells:
        lines, marks = _fleeting(lines), _fleeting(marks)
    elif board.story.timed and len(routes) > _FEW_ROUTES:
        lines, marks = (
            _fleeting(lines, _TAIL),
            as_part("badge", badges(board, events, routes, only_failures=True)),
        )
    if board.is_crowded and board.journeys and len(board.frames) > 1:  # Pieces would cut through badges.
        marks = as_part("badge", badges(board, events, routes, only_failures=True))
    below = [*_ground(board), *lines, *walls(board), *board.tokens(), *as_part("marker", board.standing())]
    return [*below, *trail.last_places(board), *board.fog(), *marks, *board.movers()]


def moves_alone(board: BoardPainter, events: Sequence[Event], routes: Sequence[Route]) -> list[Group]:
    """The routes on top of a pale board, for one so crowded that they would not show between its pieces."""
    veil = board.tiles(board.kinds, dict.fromkeys(board.codes, colours.PAPER), _PALING)
    starts = [journey[0]._replace(look=journey[0].look._replace(faded=True)) for journey in board.journeys]
    figures = [board.figure(start, board.centre(start.cell)) for start in starts if start.cell != NONE]
    # Arrowheads go last, so that no later line hides one.
    lines = sorted(trail.lines(board, routes), key=lambda g: all(isinstance(s, Polygon) for s in g.shapes))
    return [
        *board.cells(),
        *board.numbers(),
        *board.tokens(),
        *board.standing(),
        Group([veil]),
        *walls(board),
        *map(Group, figures),
        *explored.shading(board),
        *lines,
        *badges(board, events, routes, centred=True),
    ]


def snapshot(story: Story, step: int, corner: Point, size: float) -> Group:
    """The board as it is at one step, with nothing of the plan on it."""
    moment = story._replace(frames=story.frames[step : step + 1], explored=None, is_game=False)
    board = BoardPainter(moment, corner, size, animated=False)
    return Group(list(Scene(0, 0, "", whole(board, [], []), board.tracks).shapes()))


def _ground(board: BoardPainter) -> list[Group]:
    return [*board.cells(), *as_part("explored", explored.shading(board)), *board.numbers()]


def _fleeting(groups: Iterable[Group], steps: int = 0) -> list[Group]:
    return [group._replace(last=min(group.last, group.first + steps)) for group in groups]
