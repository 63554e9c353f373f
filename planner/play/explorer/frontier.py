"""The known cells from which something new can be seen, and the information gain of each."""

import math
from collections.abc import Collection, Iterable
from enum import Enum, auto
from itertools import product

from planner.play.explorer.belief import Belief
from planner.play.observations import Position, window

_LEADS_ON = 4  # An unseen cell beside one in reach may lead anywhere. Any other is only a look over a wall.


class MapEdges(Enum):
    """Most maps are rectangles, so where one side has been seen to end, all of it may be taken to."""

    TRUSTED = auto()
    CHECKED = auto()  # Wherever the agent can walk right up to one.
    IGNORED = auto()


class ViewFrontier:
    def __init__(self, belief: Belief) -> None:
        self._belief = belief
        self._radius = belief.domain.game.view or 0
        self._window = window(self._radius)
        self._unseen: dict[Position, set[Position]] = {}
        self._land = [0, 0, 0, 0]  # How far up, down, left and right the map is known to go.
        self._void = [0, 0, 0, 0]  # The same for what is known to be off the map.
        self._limits: tuple[float, ...] = ()
        self._off_map: list[Position] = []
        self._is_ragged = False
        self.edges = MapEdges.TRUSTED

    def update(self, fresh: Collection[Position]) -> None:
        appearances, news = self._belief.known_map.appearances, set(fresh)
        for viewpoint in self._near(2 * self._radius) if fresh else ():
            self._unseen[viewpoint] -= news
            if not self._unseen[viewpoint]:
                del self._unseen[viewpoint]
        land = self._land.copy()
        for position in fresh:
            row, column = position
            around = ((row + down, column + across) for down, across in self._window)
            if appearances[position] and (unseen := {other for other in around if other not in appearances}):
                self._unseen[position] = unseen
            extent = self._land if appearances[position] else self._void
            extent[:] = map(max, extent, (-row, row, -column, column))
        off_map = [position for position in fresh if not appearances[position]]
        self._off_map += off_map
        self._is_ragged |= any(map(self._is_amid_land, off_map if land == self._land else self._off_map))
        ends = zip(self._land, self._void, strict=True)
        self._limits = tuple(land if void > land else math.inf for land, void in ends)

    def _is_amid_land(self, position: Position) -> bool:
        up, down, left, right = self._land
        return -up <= position[0] <= down and -left <= position[1] <= right

    def unseen_from(self, position: Position) -> Collection[Position]:
        unseen = self._unseen.get(position, ())
        if self._is_ragged or self.edges is MapEdges.IGNORED:
            return unseen
        if self.edges is MapEdges.CHECKED and self._borders(position, unseen):
            return unseen
        up, down, left, right = self._limits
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

    def extent(self, beyond: Iterable[int]) -> list[int]:
        """How far up, down, left and right the map would go, with so many more cells on each side that is open."""
        is_trusted = not self._is_ragged and self.edges is not MapEdges.IGNORED
        sides = zip(self._land, self._limits, beyond, strict=True)
        return [land if is_trusted and land == limit else land + more for land, limit, more in sides]

    def _borders(self, position: Position, others: Collection[Position]) -> bool:
        row, column = position
        return any((row + down, column + across) in others for down, across in self._belief.domain.offsets)

    def gain(self, viewpoints: Iterable[Position], in_reach: Collection[Position]) -> int:
        unseen = {position for viewpoint in viewpoints for position in self.unseen_from(viewpoint)}
        return sum(_LEADS_ON if self._borders(position, in_reach) else 1 for position in unseen)

    def spiral_order(self, viewpoint: Position) -> tuple[int, float]:
        """Ring by ring around the agent's present cell, and within a ring clockwise from the first heading."""
        down, across = (there - here for there, here in zip(viewpoint, self._belief.here, strict=True))
        return max(abs(down), abs(across)), math.atan2(across, -down) % math.tau
