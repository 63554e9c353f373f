"""The known cells from which something new can be seen, and how much each promises."""

import math
from collections.abc import Collection, Iterable
from itertools import product

from planner.play.memory import Memory
from planner.play.observations import Spot, window

_LEADS_ON = 4  # An unseen cell beside one in reach may lead anywhere. Any other is only a look over a wall.


class Frontier:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._radius = memory.domain.game.view or 0
        self._window = window(self._radius)
        self._unseen: dict[Spot, set[Spot]] = {}
        self._land = [0, 0, 0, 0]  # How far up, down, left and right the map is known to go.
        self._void = [0, 0, 0, 0]  # The same for what is known to be off the map.
        self._edges: tuple[float, ...] = ()
        self.thorough = False  # Whether to look past what seems to be the map's edge.

    def update(self, fresh: Collection[Spot]) -> None:
        sights, news = self._memory.chart.sights, set(fresh)
        for lookout in self._near(2 * self._radius) if fresh else ():
            self._unseen[lookout] -= news
            if not self._unseen[lookout]:
                del self._unseen[lookout]
        for spot in fresh:
            row, column = spot
            around = ((row + down, column + across) for down, across in self._window)
            if sights[spot] and (unseen := {other for other in around if other not in sights}):
                self._unseen[spot] = unseen
            extent = self._land if sights[spot] else self._void
            extent[:] = map(max, extent, (-row, row, -column, column))
        ends = zip(self._land, self._void, strict=True)
        self._edges = tuple(land if void > land else math.inf for land, void in ends)

    def unseen_from(self, spot: Spot) -> Collection[Spot]:
        """Most maps are rectangles, so where one side has been seen to end, all of it is taken to."""
        unseen = self._unseen.get(spot, ())
        if self.thorough:
            return unseen
        up, down, left, right = self._edges
        return [(row, column) for row, column in unseen if -up <= row <= down and -left <= column <= right]

    def lookouts(self, within: int | None = None) -> list[int]:
        """The cells from which there is something to see: all, or those within some cells of the agent."""
        spots = self._unseen if within is None else self._near(within)
        return [self._memory.chart.cell(spot) for spot in spots if self.unseen_from(spot)]

    def _near(self, within: int) -> list[Spot]:
        row, column = self._memory.here
        rows, columns = range(row - within, row + within + 1), range(column - within, column + within + 1)
        if len(self._unseen) < len(rows) * len(columns):
            return [spot for spot in self._unseen if spot[0] in rows and spot[1] in columns]
        return [spot for spot in product(rows, columns) if spot in self._unseen]

    def borders_unseen(self, lookout: Spot) -> bool:
        unseen, (row, column) = self.unseen_from(lookout), lookout
        return any((row + down, column + across) in unseen for down, across in self._memory.domain.offsets)

    def promise(self, lookouts: Iterable[Spot], in_reach: Collection[Spot]) -> int:
        unseen = {spot for lookout in lookouts for spot in self.unseen_from(lookout)}
        offsets = self._memory.domain.offsets
        return sum(
            _LEADS_ON if any((row + down, column + across) in in_reach for down, across in offsets) else 1
            for row, column in unseen
        )

    def spiral_order(self, lookout: Spot) -> tuple[int, float]:
        """Ring by ring around the start, and within a ring clockwise from the agent."""
        row, column = self._memory.here
        bearing = math.atan2(column, -row)
        return min(
            (max(abs(down), abs(across)), (math.atan2(across, -down) - bearing + 0.5) % math.tau)
            for down, across in self.unseen_from(lookout)
        )
