"""Marks a story's events on the board."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from planner.language.tree import NONE
from planner.render.drawing import icons
from planner.render.drawing.board import DETAILED, BoardPainter
from planner.render.drawing.hops import Route
from planner.render.drawing.route import Segment
from planner.render.events import Event
from planner.render.scene import Group
from planner.render.style import colours
from planner.render.style.colours import Colour
from planner.render.style.outlines import Point

_MOST_NUMBERED = 99
_CORNERS = ((1, -1), (-1, 1), (1, 1), (-1, -1))


def coloured(events: Sequence[Event], routes: Sequence[Route]) -> list[tuple[Event, Colour]]:
    """Each event with its badge's colour. A mover's move has the mover's."""
    movers = {s.step: r.marker.look.colour for r in reversed(routes) if r.marker for s in r.segments}

    def colour_of(event: Event) -> Colour:
        own = movers.get(event.first) if event.is_move else None
        return colours.DANGER if event.failed else own or colours.INK

    return [(event, colour_of(event)) for event in events]


def badges(
    board: BoardPainter,
    events: Sequence[Event],
    routes: Sequence[Route],
    *,
    centred: bool = False,
    only_failures: bool = False,
) -> Iterator[Group]:
    """Numbered as in the list of events, where there is room. A move's lies beside its line, if it has one.

    More events than the board has open cells would bury it, so then only failures are marked.
    """
    size, taken = board.size, Counter[int]()
    numbered = len(events) <= _MOST_NUMBERED and (size >= DETAILED or len(events) <= 30)
    radius = max(7, min(9.5, size * 0.19)) if numbered else max(2.2, size * 0.1)
    reach = max(size * 0.33, radius * 1.25) if numbered else size * 0.3
    only_failures |= len(events) > max(len(_CORNERS), board.open_cells)
    lines = {segment.step: segment for route in reversed(routes) for segment in route.segments}
    # Unless the board is paled, movers are drawn over badges, where they start and where they end.
    ends = (marker.cell for journey in board.journeys for marker in (journey[0], journey[-1]))
    placed = [] if centred else [board.centre(cell) for cell in ends]
    for number, (event, colour) in enumerate(coloured(events, routes), 1):
        if event.cell == NONE or (only_failures and not event.failed):
            continue
        if event.is_move and (line := lines.get(event.first)):
            at = _beside(board, line, radius, placed)
        elif event.is_move and centred and not taken[event.cell]:
            at = board.centre(event.cell)
        else:
            (x, y), (across, down) = board.centre(event.cell), _CORNERS[taken[event.cell] % len(_CORNERS)]
            at = x + across * reach, y + down * reach
        taken[event.cell] += 1
        placed.append(at)
        yield Group(icons.badge(at, radius, str(number) if numbered else "", colour), event.last)


def _beside(board: BoardPainter, line: Segment, radius: float, placed: Sequence[Point]) -> Point:
    """The first place beside a line that is clear of what is placed, or else the clearest."""
    (x, y), angle = board.point(*line.middle), math.radians(line.degrees)
    length, aside = math.dist(line.points[0], line.points[-1]) * board.size, radius * 1.5
    sin, cos = math.sin(angle), math.cos(angle)
    places = [
        (x + sin * ahead + cos * side, y - cos * ahead + sin * side)
        for ahead in (-0.2 * length, 0, 0.2 * length, -0.38 * length, 0.38 * length)
        for side in (aside, -aside)
    ]
    enough, others = board.radius + radius, placed[-_MOST_NUMBERED:]
    return max(places, key=lambda place: min([enough, *(math.dist(place, other) for other in others)]))
