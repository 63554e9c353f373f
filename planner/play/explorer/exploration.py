"""Chooses what to fetch or look at next, among the things that cost only moves."""

from planner.play.explorer.belief import NEARBY, Belief
from planner.play.explorer.frontier import Frontier
from planner.play.explorer.resources import Resources
from planner.search.scout import Arrival, Reach, Scout

_BUDGET = 400_000
_SLACK = 10
_SETTING_OUT = 2  # Added to each walk, so that a viewpoint is not chosen only for being next door.
_FETCH_PROMISE = 60
_FIRST_WASTE = 96


class FreeExploration:
    def __init__(self, belief: Belief, frontier: Frontier, resources: Resources, spiral: bool) -> None:
        self._belief, self._frontier, self._resources, self._spiral = belief, frontier, resources, spiral
        # The toll for wasting something halves each time it is paid: such things are evidently plentiful.
        self.waste = _FIRST_WASTE

    def plan(self, scout: Scout, *, nearby: bool = False) -> list[str]:
        """A flood fill with what the agent holds, then the shortest way to the best that it finds."""
        reach = scout.survey(
            self._resources.tolls((), self.waste),
            targets=self._frontier.viewpoints(NEARBY if nearby else None),
            slack=_SLACK,
            budget=_BUDGET,
        )
        best = self._choose(reach)
        if best is None or (nearby and best.cost > NEARBY):
            return []
        plan = reach.plan(best)
        if best.cost >= len(plan) + self.waste:
            self.waste //= 2
        return plan

    def _choose(self, reach: Reach) -> Arrival | None:
        frontier, position = self._frontier, self._belief.known_map.position
        gains = [arrival for arrival in reach.holdings[1:] if self._is_gain(reach, arrival)]
        viewpoints = {position(arrival.cell): arrival for arrival in reach.targets}
        if self._spiral:
            return (
                gains[0]
                if gains
                else viewpoints[min(viewpoints, key=frontier.spiral_order)]
                if viewpoints
                else None
            )
        promises = {arrival: frontier.promise([at], viewpoints) for at, arrival in viewpoints.items()}
        promises |= dict.fromkeys(gains, _FETCH_PROMISE)
        return max(promises, key=lambda a: promises[a] / (a.cost + _SETTING_OUT) ** 2, default=None)

    def _is_gain(self, reach: Reach, arrival: Arrival) -> bool:
        pairs = zip(reach.load(reach.holdings[0]), reach.load(arrival), strict=True)
        return any(
            variable in self._resources.wanted and later > held for (variable, held), (_, later) in pairs
        )
