"""Draws the route over the board, with its direction and its events."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from planner.language.tree import NONE
from planner.render import colours, icons
from planner.render.board import DETAILED, Board
from planner.render.colours import Colour
from planner.render.events import Event
from planner.render.outlines import Point
from planner.render.route import Leg, crossed, lay_out
from planner.render.scene import Disc, Item, Line, Shape

_MOST_PIECES = 1200  # A longer route is drawn several moves at a time.
_MOST_NUMBERED = 99
_CORNERS = ((1, -1), (-1, 1), (1, 1), (-1, -1))


def route_colour(board: Board, share: float) -> Colour:
    return board.pieces.path.colour or colours.along(colours.ROUTE, share)


def route(board: Board) -> Iterator[Item]:
    """Each piece has a pale edge, so that a later stretch passes visibly over an earlier one."""
    story, size = board.story, board.size
    yield from _other_trails(board)
    legs = lay_out(story.path, story.problem.columns, lambda a, b: _is_jump(board, a, b))
    width = max(2.2 if size < DETAILED else 1.6, min(5, size * 0.11))
    head, spacing = max(4.6 if size < DETAILED else 3.4, width * 1.75), max(3 * size, 46)
    per_piece = max(math.ceil(len(legs) / _MOST_PIECES), 1)
    since_head = spacing / 2
    for n in range(0, len(legs), per_piece):
        piece = legs[n : n + per_piece]
        colour, shapes, heads = route_colour(board, n / max(1, len(legs) - 1)), list[Shape](), list[Shape]()
        for leg in piece:
            since_head += math.dist(leg.points[0], leg.points[-1]) * size
            # Where cells are roomy, every straight stretch shows its direction.
            due = leg.after % 3 == 1 or leg.after == leg.before == 0 if size >= 26 else since_head >= spacing
            if due or leg.jump:
                heads.append(icons.arrowhead(board.point(*leg.middle), head, leg.degrees, colour))
                since_head = 0
        for points, jump in _stretches(board, piece):
            if jump:
                shapes += _dots(points[0], points[-1], width * 0.55, colour)
            else:
                # On a tiny cell the edge of one move would wipe out the move before it.
                edge = (
                    [Line(points, colours.PAPER, width * 1.7, round_ends=False)] if size >= DETAILED else []
                )
                shapes += [*edge, Line(points, colour, width)]
        if n + per_piece >= len(legs):
            shapes.append(
                Disc(board.point(*piece[-1].points[-1]), width * 1.3, colour, colours.PAPER, width * 0.3)
            )
        yield Item([*shapes, *heads], piece[-1].step)


def badges(board: Board, events: Sequence[Event]) -> Iterator[Item]:
    """Numbered as in the list of events, where there is room for numbers."""
    size, taken = board.size, Counter[int]()
    numbered = len(events) <= _MOST_NUMBERED and (size >= 12 or len(events) <= 30)
    radius = max(7, min(9.5, size * 0.19)) if numbered else max(2.2, size * 0.1)
    reach = max(size * 0.36, radius * 1.1) if numbered else size * 0.3
    for number, event in enumerate(events, 1):
        (x, y), (across, down) = board.centre(event.cell), _CORNERS[taken[event.cell] % len(_CORNERS)]
        taken[event.cell] += 1
        at = x + across * reach, y + down * reach
        yield Item(icons.badge(at, radius, str(number) if numbered else "", event.failed), event.last)


def _other_trails(board: Board) -> Iterator[Item]:
    """Where else things moved, for the still picture. An animation shows them moving instead."""
    moments = (board.pieces.moving(frame.state, frame.opponent) for frame in board.story.frames)
    for pieces in zip(*moments, strict=True):
        cells, look = [piece.cell for piece in pieces if piece.cell != NONE], pieces[0].look
        if len(set(cells)) > 1:
            shapes: list[Shape] = []
            for source, target in dict.fromkeys(min(pair, pair[::-1]) for pair in pairwise(cells)):
                radius = max(0.9, board.size * 0.04)
                shapes += _dots(
                    board.centre(source), board.centre(target), radius, look.colour or colours.INK
                )
            if cells[-1] != cells[0]:
                shapes += icons.icon(look._replace(faded=True), board.centre(cells[-1]), board.radius)
            yield Item(shapes, last=-1)


def _stretches(board: Board, legs: Sequence[Leg]) -> list[tuple[list[Point], bool]]:
    stretches: list[tuple[list[Point], bool]] = []
    for leg in legs:
        points = [board.point(*point) for point in leg.points]
        if board.size < DETAILED:
            points = [points[0], points[-1]]
        if stretches and not leg.jump and not stretches[-1][1]:
            stretches[-1][0].extend(points[1:])
        else:
            stretches.append((points, leg.jump))
    return stretches


def _dots(start: Point, end: Point, radius: float, colour: Colour) -> list[Shape]:
    count = max(1, round(math.dist(start, end) / (radius * 3.6)))
    shares = (n / count for n in range(count + 1))
    return [
        Disc((start[0] + (end[0] - start[0]) * s, start[1] + (end[1] - start[1]) * s), radius, colour)
        for s in shares
    ]


def _is_jump(board: Board, source: int, target: int) -> bool:
    """A move is a slide if it follows a line of the compass over open ground."""
    cells, (down, across) = crossed(board.problem.columns, source, target)
    if cells[-1] + down * board.problem.columns + across != target:
        return True
    return any(board.ground[board.kinds[cell]].solid for cell in cells[1:])
