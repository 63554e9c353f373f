"""The known cells from which something new can be seen, and how much each promises."""

import math
from collections.abc import Collection, Iterable
from itertools import product

from planner.play.explorer.belief import Belief
from planner.play.observations import Position, window

_LEADS_ON = 4  # An unseen cell beside one in reach may lead anywhere. Any other is only a look over a wall.


class Frontier:
    def __init__(self, belief: Belief) -> None:
        self._belief = belief
        self._radius = belief.domain.game.view or 0
        self._window = window(self._radius)
        self._unseen: dict[Position, set[Position]] = {}
        self._land = [0, 0, 0, 0]  # How far up, down, left and right the map is known to go.
        self._void = [0, 0, 0, 0]  # The same for what is known to be off the map.
        self._edges: tuple[float, ...] = ()
        self.thorough = False  # Whether to look past what seems to be the map's edge.

    def update(self, fresh: Collection[Position]) -> None:
        appearances, news = self._belief.known_map.appearances, set(fresh)
        for viewpoint in self._near(2 * self._radius) if fresh else ():
            self._unseen[viewpoint] -= news
            if not self._unseen[viewpoint]:
                del self._unseen[viewpoint]
        for position in fresh:
            row, column = position
            around = ((row + down, column + across) for down, across in self._window)
            if appearances[position] and (unseen := {other for other in around if other not in appearances}):
                self._unseen[position] = unseen
            extent = self._land if appearances[position] else self._void
            extent[:] = map(max, extent, (-row, row, -column, column))
        ends = zip(self._land, self._void, strict=True)
        self._edges = tuple(land if void > land else math.inf for land, void in ends)

    def unseen_from(self, position: Position) -> Collection[Position]:
        """Most maps are rectangles, so where one side has been seen to end, all of it is taken to."""
        unseen = self._unseen.get(position, ())
        if self.thorough:
            return unseen
        up, down, left, right = self._edges
        return [(row, column) for row, column in unseen if -up <= row <= down and -left <= column <= right]

    def viewpoints(self, within: int | None = None) -> list[int]:
        """The cells from which there is something to see: all, or those within some cells of the agent."""
        positions = self._unseen if within is None else self._near(within)
        return [self._belief.known_map.cell(position) for position in positions if self.unseen_from(position)]

    def _near(self, within: int) -> list[Position]:
        row, column = self._belief.here
        rows, columns = range(row - within, row + within + 1), range(column - within, column + within + 1)
        if len(self._unseen) < len(rows) * len(columns):
            return [position for position in self._unseen if position[0] in rows and position[1] in columns]
        return [position for position in product(rows, columns) if position in self._unseen]

    def borders_unseen(self, viewpoint: Position) -> bool:
        unseen, (row, column) = self.unseen_from(viewpoint), viewpoint
        return any((row + down, column + across) in unseen for down, across in self._belief.domain.offsets)

    def promise(self, viewpoints: Iterable[Position], in_reach: Collection[Position]) -> int:
        unseen = {position for viewpoint in viewpoints for position in self.unseen_from(viewpoint)}
        offsets = self._belief.domain.offsets
        return sum(
            _LEADS_ON if any((row + down, column + across) in in_reach for down, across in offsets) else 1
            for row, column in unseen
        )

    def spiral_order(self, viewpoint: Position) -> tuple[int, float]:
        """Ring by ring around the start, and within a ring clockwise from the agent."""
        row, column = self._belief.here
        bearing = math.atan2(column, -row)
        return min(
            (max(abs(down), abs(across)), (math.atan2(across, -down) - bearing + 0.5) % math.tau)
            for down, across in self.unseen_from(viewpoint)
        )
