"""Draws the routes over the board, with their directions."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from planner.language.tree import NONE
from planner.render.drawing import icons
from planner.render.drawing.board import DETAILED, BoardPainter
from planner.render.drawing.hops import Route
from planner.render.drawing.route import Segment
from planner.render.scene import Disc, Group, Polyline, Shape
from planner.render.style import colours
from planner.render.style.colours import Colour
from planner.render.style.outlines import Point

_MOST_PIECES = 1200  # Longer routes are drawn several moves at a time.
_ROOMY = 26  # In cells this wide, every straight stretch shows its direction.


def route_colour(board: BoardPainter, share: float) -> Colour:
    return board.markers.path.colour or colours.along(colours.ROUTE, share)


def lines(board: BoardPainter, routes: Sequence[Route]) -> Iterator[Group]:
    yield from _followers_trails(board)
    per_piece = max(math.ceil(sum(len(route.segments) for route in routes) / _MOST_PIECES), 1)
    for route in routes:
        yield from _line(board, route, partial(_colour, board, route, len(routes)), per_piece)


def last_places(board: BoardPainter) -> Iterator[Group]:
    """Where each mover ends, for the still picture, unless something that it has reached is drawn there."""
    marked = {marker.cell for marker in board.markers.standing(board.story.frames[0].state)}
    for journey in board.journeys:
        first, last = journey[0], journey[-1]
        if last.cell == first.cell or not last.is_steered or len(last.cells(board.problem.columns)) != 1:
            continue
        if last.cell not in marked and not board.terrain[board.kinds[last.cell]].tokens:
            look = last.look._replace(hollow=True, colour=colours.for_a_line(last.look.colour or colours.INK))
            yield Group(icons.icon(look, board.centre(last.cell), board.radius * 0.8), last=-1)


def _colour(board: BoardPainter, route: Route, routes: int, n: int) -> Colour:
    """Of a route's nth segment. A lone route shows the time by its colour, and one of several its mover."""
    if route.marker:
        return board.markers.path.colour or colours.for_a_line(route.marker.look.colour or colours.INK)
    if not route.is_agents:
        return route_colour(board, route.segments[0].step / board.story.steps)
    if routes > 1:
        return board.markers.path.colour or colours.for_a_line(board.markers.agent.colour or colours.AGENT)
    return route_colour(board, n / len(route.segments))


def _line(
    board: BoardPainter, route: Route, colour_of: Callable[[int], Colour], per_piece: int
) -> Iterator[Group]:
    """Each piece has a pale edge, so that a later stretch passes visibly over an earlier one."""
    size, tiny, segments = board.size, board.size < DETAILED, route.segments
    width, lines = max(2.6 if size < 3 else 1.9, min(4.4, size * 0.12)), list[Group]()
    for n in range(0, len(segments), per_piece):
        piece, edges, shapes = segments[n : n + per_piece], list[Shape](), list[Shape]()
        colour, thick = colour_of(n), min(width, max(2.6, piece[0].room * size * 0.5))
        for points, jump in _stretches(board, piece):
            if jump:
                shapes += _dots(points[0], points[-1], width * 0.55, colour)
            else:
                edges.append(Polyline(points, colours.PAPER, thick * (2.1 if tiny else 1.7), round_ends=tiny))
                shapes.append(Polyline(points, colour, thick))
        # On tiny cells the edge of one move would wipe out the move before it, so all edges go underneath.
        if tiny:
            yield Group(edges, piece[-1].step)
        lines.append(Group(shapes if tiny else edges + shapes, piece[-1].step))
    yield from lines
    head, last = max(5.6 if size < 3 else 4, width * 1.8), segments[-1]
    end, colour = board.point(*last.points[-1]), colour_of(len(segments))
    # On a crowded board a line stands for one or two moves, and reads best as an arrow.
    yield from _arrowheads(board, segments[:-1] if board.is_crowded else segments, colour_of, head)
    if board.is_crowded:
        yield Group([icons.arrowhead(end, head * 1.2, last.degrees, colour)], last.step)
    else:
        yield Group([Disc(end, width * 1.5, colour, colours.PAPER, width * 0.3)], last.step)


def _arrowheads(
    board: BoardPainter, segments: Sequence[Segment], colour_of: Callable[[int], Colour], radius: float
) -> Iterator[Group]:
    spacing = max(3 * board.size, 48)
    since = spacing / 2
    for n, segment in enumerate(segments):
        since += math.dist(segment.points[0], segment.points[-1]) * board.size
        if board.size >= _ROOMY:
            due = segment.after % 3 == 1 or segment.after == segment.before == 0
        else:
            due = since >= spacing
        if due or segment.jump:
            colour, since = colour_of(n), 0
            fitting = min(radius, max(5.6, segment.room * board.size * 0.7))
            head = icons.arrowhead(board.point(*segment.middle), fitting, segment.degrees, colour)
            yield Group([head], segment.step)


def _followers_trails(board: BoardPainter) -> Iterator[Group]:
    """Where those that react to the agent went, for the still picture. An animation shows them moving instead."""
    radius = max(0.9, board.size * 0.04)
    for markers in board.journeys:
        if markers[0].is_steered:
            continue
        cells, look = [piece.cell for piece in markers if piece.cell != NONE], markers[0].look
        colour = colours.for_a_line(look.colour or colours.INK)
        shapes: list[Shape] = []
        for source, target in dict.fromkeys((min(pair), max(pair)) for pair in pairwise(cells)):
            shapes += _dots(board.centre(source), board.centre(target), radius, colour)
        if cells and cells[-1] != cells[0]:
            shapes += icons.icon(look._replace(faded=True), board.centre(cells[-1]), board.radius)
        yield Group(shapes, last=-1)


def _stretches(board: BoardPainter, segments: Sequence[Segment]) -> list[tuple[list[Point], bool]]:
    stretches: list[tuple[list[Point], bool]] = []
    for segment in segments:
        points = [board.point(*point) for point in segment.points]
        if board.size < DETAILED:
            points = [points[0], points[-1]]
        if stretches and not segment.jump and not stretches[-1][1]:
            stretches[-1][0].extend(points[1:])
        else:
            stretches.append((points, segment.jump))
    return stretches


def _dots(start: Point, end: Point, radius: float, colour: Colour) -> list[Shape]:
    count = max(1, round(math.dist(start, end) / (radius * 3.6)))
    across, down = (end[0] - start[0]) / count, (end[1] - start[1]) / count
    return [Disc((start[0] + across * n, start[1] + down * n), radius, colour) for n in range(count + 1)]
