"""Works out each mover's route, and which of its moves slide and which jump."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from planner.analysis.move_geometry import direction_of, straight_line
from planner.language.tree import NONE
from planner.render.drawing import pieces
from planner.render.drawing.board import BoardPainter
from planner.render.drawing.route import Hop, Segment, crossed, lay_out
from planner.render.story import leaps
from planner.render.style.markers import Marker


class Route(NamedTuple):
    segments: list[Segment]
    marker: Marker | None  # Where its mover ends. None for the agent, and for what travels in a field.
    is_agents: bool = False


def routes_of(board: BoardPainter) -> list[Route]:
    """The agent's comes last, to be drawn on top. What only follows the agent has none."""
    routes: list[tuple[Sequence[Hop], Route]] = []
    for journey in board.journeys:
        if journey[0].is_steered:
            routes.append((list(_hops(board, [marker.cell for marker in journey])), Route([], journey[-1])))
    if board.problem.domain.has_agent:
        routes.append((list(_agents_hops(board)), Route([], None, is_agents=True)))
    else:
        routes += [([Hop(*leap, jump=False)], Route([], None)) for leap in leaps(board.story)]
    stretches = [(stretch, route) for hops, route in routes for stretch in _unbroken(hops)]
    lines = [
        (stretch, pieces.middle(route.marker.mover.parts) if route.marker and route.marker.mover else (0, 0))
        for stretch, route in stretches
    ]
    laid = lay_out(lines, board.problem.columns)
    if board.is_hexagonal:
        laid = [[_on_hexagons(board, segment) for segment in segments] for segments in laid]
    return [route._replace(segments=segments) for segments, (_, route) in zip(laid, stretches, strict=True)]


def _on_hexagons(board: BoardPainter, segment: Segment) -> Segment:
    """It has been laid out on rows and columns, but the columns are drawn closer together than the rows."""
    (across, down), angle = board.grid.pitch, math.radians(segment.degrees)
    degrees = math.degrees(math.atan2(math.sin(angle) * across, math.cos(angle) * down))
    return segment._replace(degrees=degrees)


def _unbroken(hops: Sequence[Hop]) -> Iterator[Sequence[Hop]]:
    """A mover that leaves the map may come back elsewhere."""
    breaks = [n for n in range(1, len(hops)) if hops[n].source != hops[n - 1].target]
    return (hops[start:end] for start, end in pairwise([0, *breaks, len(hops)]) if end)


def _hops(board: BoardPainter, cells: Sequence[int]) -> Iterator[Hop]:
    for step, (source, target) in enumerate(pairwise(cells), 1):
        if source != target and NONE not in (source, target):
            yield Hop(step, source, target, _is_jump(board, source, target, NONE))


def _agents_hops(board: BoardPainter) -> Iterator[Hop]:
    problem = board.problem
    for step, (before, after) in enumerate(pairwise(board.story.frames), 1):
        source, target = before.state.here, after.state.here
        if source == target:
            continue
        # A move that failed may still have thrown the agent back.
        direction = NONE if after.note else direction_of(problem.game_moves.get(after.move or ""))
        ahead = problem.neighbour(source, direction)
        if not _is_jump(board, source, target, ahead):
            yield Hop(step, source, target, jump=False)
        elif ahead != NONE and (tile := board.terrain[board.kinds[ahead]]).looks and not tile.solid:
            # The agent stepped onto something, which threw it.
            yield from (Hop(step, source, ahead, jump=False), Hop(step, ahead, target, jump=True))
        else:
            yield Hop(step, source, target, jump=True)


def _is_jump(board: BoardPainter, source: int, target: int, ahead: int) -> bool:
    """A longer move is a slide if it goes the way that it names, over open ground."""
    if not straight_line(board.problem, source, target):
        return True
    cells, _ = crossed(board.problem, source, target)
    astray = len(cells) > 1 and ahead not in (NONE, cells[1])
    return astray or any(board.terrain[board.kinds[cell]].solid for cell in cells[1:])
