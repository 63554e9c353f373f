"""Draws the route over the board, with its direction and its events."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from planner.language.tree import NONE
from planner.render.drawing import icons
from planner.render.drawing.board import DETAILED, BoardPainter
from planner.render.drawing.route import Hop, Segment, crossed, lay_out
from planner.render.events import Event
from planner.render.scene import Disc, Group, Polyline, Shape
from planner.render.style import colours
from planner.render.style.colours import Colour
from planner.render.style.outlines import Point
from planner.render.style.probing import direction_of

_MOST_PIECES = 1200  # A longer route is drawn several moves at a time.
_MOST_NUMBERED = 99
_ROOMY = 26  # In cells this wide, every straight stretch shows its direction.
_CORNERS = ((1, -1), (-1, 1), (1, 1), (-1, -1))


def route_colour(board: BoardPainter, share: float) -> Colour:
    return board.markers.path.colour or colours.along(colours.ROUTE, share)


def route(board: BoardPainter) -> Iterator[Group]:
    """Each piece has a pale edge, so that a later stretch passes visibly over an earlier one."""
    size = board.size
    yield from _other_trails(board)
    segments = lay_out(list(_hops(board)), board.problem.columns)
    tiny, per_piece = size < DETAILED, max(math.ceil(len(segments) / _MOST_PIECES), 1)
    width, lines = max(2.6 if size < 3 else 1.9, min(4.4, size * 0.12)), list[Group]()
    for n in range(0, len(segments), per_piece):
        piece, edges, shapes = segments[n : n + per_piece], list[Shape](), list[Shape]()
        colour, thick = (
            route_colour(board, n / len(segments)),
            min(width, max(2.6, piece[0].room * size * 0.5)),
        )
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
    yield from _arrowheads(board, segments, max(5.6 if size < 3 else 4, width * 1.8))
    if segments:
        end = board.point(*segments[-1].points[-1])
        yield Group(
            [Disc(end, width * 1.5, route_colour(board, 1), colours.PAPER, width * 0.3)], segments[-1].step
        )


def badges(board: BoardPainter, events: Sequence[Event]) -> Iterator[Group]:
    """Numbered as in the list of events, where there is room for numbers."""
    size, taken = board.size, Counter[int]()
    numbered = len(events) <= _MOST_NUMBERED and (size >= DETAILED or len(events) <= 30)
    radius = max(7, min(9.5, size * 0.19)) if numbered else max(2.2, size * 0.1)
    reach = max(size * 0.33, radius * 1.25) if numbered else size * 0.3
    for number, event in enumerate(events, 1):
        (x, y), (across, down) = board.centre(event.cell), _CORNERS[taken[event.cell] % len(_CORNERS)]
        taken[event.cell] += 1
        at = x + across * reach, y + down * reach
        yield Group(icons.badge(at, radius, str(number) if numbered else "", event.failed), event.last)


def _hops(board: BoardPainter) -> Iterator[Hop]:
    problem = board.problem
    for step, (before, after) in enumerate(pairwise(board.story.frames), 1):
        source, target = before.state.here, after.state.here
        if source == target:
            continue
        # A move that failed may still have thrown the agent back.
        ahead = NONE if after.note else problem.neighbour(source, direction_of(problem, after.move))
        if not _is_jump(board, source, target, ahead):
            yield Hop(step, source, target, jump=False)
        elif ahead != NONE and (tile := board.terrain[board.kinds[ahead]]).looks and not tile.solid:
            # The agent stepped onto something, which threw it.
            yield from (Hop(step, source, ahead, jump=False), Hop(step, ahead, target, jump=True))
        else:
            yield Hop(step, source, target, jump=True)


def _is_jump(board: BoardPainter, source: int, target: int, ahead: int) -> bool:
    """A longer move is a slide if it goes the way that it names, over open ground."""
    cells, (down, across) = crossed(board.problem.columns, source, target)
    if cells[-1] + down * board.problem.columns + across != target:
        return True
    astray = len(cells) > 1 and ahead not in (NONE, cells[1])
    return astray or any(board.terrain[board.kinds[cell]].solid for cell in cells[1:])


def _arrowheads(board: BoardPainter, segments: Sequence[Segment], radius: float) -> Iterator[Group]:
    spacing = max(3 * board.size, 48)
    since = spacing / 2
    for n, segment in enumerate(segments):
        since += math.dist(segment.points[0], segment.points[-1]) * board.size
        due = (
            segment.after % 3 == 1 or segment.after == segment.before == 0
            if board.size >= _ROOMY
            else since >= spacing
        )
        if due or segment.jump:
            colour, since = route_colour(board, n / len(segments)), 0
            fitting = min(radius, max(5.6, segment.room * board.size * 0.7))
            yield Group(
                [icons.arrowhead(board.point(*segment.middle), fitting, segment.degrees, colour)],
                segment.step,
            )


def _other_trails(board: BoardPainter) -> Iterator[Group]:
    """Where else things moved, for the still picture. An animation shows them moving instead."""
    moments = (board.markers.moving(frame.state, frame.opponent) for frame in board.story.frames)
    radius = max(0.9, board.size * 0.04)
    for markers in zip(*moments, strict=True):
        cells, look = [piece.cell for piece in markers if piece.cell != NONE], markers[0].look
        shapes: list[Shape] = []
        for source, target in dict.fromkeys((min(pair), max(pair)) for pair in pairwise(cells)):
            shapes += _dots(board.centre(source), board.centre(target), radius, look.colour or colours.INK)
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
