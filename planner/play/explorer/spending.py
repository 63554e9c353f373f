"""Chooses what to spend, once nothing more can be seen for free."""

from typing import NamedTuple

from planner.play.explorer.belief import Belief
from planner.play.explorer.frontier import Frontier
from planner.play.explorer.resources import SPENDING, Resources
from planner.search.scout import Arrival, Reach, Scout

_SHORTLIST = 4  # For each way of paying.
_WASTE = 30
_LEAST_BUDGET, _BUDGET_PER_CELL = 100_000, 30  # States, for each survey.
_WALK_PER_WORTH = 150  # A walk this long counts like losing the least thing of worth.


class Outlook(NamedTuple):
    """What the best use of the known map would leave the agent with."""

    gets_home: bool
    worth: int


class Venture(NamedTuple):
    reach: Reach
    arrival: Arrival
    promise: int


class Merit(NamedTuple):
    """Of a venture, the weightiest first."""

    leads_on: bool  # An unseen cell could be walked up to afterwards. Otherwise what is seen is of no use.
    gets_home: bool
    loses_nothing: bool
    promise_per_cost: float


class Appraiser:
    """Tries each of a few ventures in thought, and sees what it opens and what can still be done afterwards."""

    def __init__(self, scout: Scout, belief: Belief, frontier: Frontier, resources: Resources) -> None:
        self._scout, self._belief, self._frontier, self._resources = scout, belief, frontier, resources
        self._budget = _LEAST_BUDGET + _BUDGET_PER_CELL * len(belief.known_map.appearances)
        self._viewpoints = frontier.viewpoints()
        self._tolls = resources.tolls(resources.scarce, _WASTE)

    def best_plan(self, whole: Reach) -> list[str]:
        """`whole` is the widest survey of everything that the agent can do."""
        if not whole.targets:
            return []
        now = self._outlook(whole)
        ventures = [*self._enriching(whole), *self._shortlist(whole)]
        for variable in self._resources.scarce:
            tolls = self._resources.tolls([variable], _WASTE)
            ventures += self._shortlist(
                self._scout.survey(tolls, targets=self._viewpoints, budget=self._budget)
            )
        distinct = {venture.reach.state(venture.arrival): venture for venture in ventures}
        merits = {venture: self._merit(venture, now) for venture in distinct.values()}
        best = max(merits, key=merits.__getitem__)
        if now.gets_home and not (merits[best].leads_on or merits[best].gets_home):
            return []
        return best.reach.plan(best.arrival)

    def _shortlist(self, reach: Reach) -> list[Venture]:
        """Lookouts that the same purchase opens are one venture."""
        opened: dict[int, list[Arrival]] = {}
        for arrival in reach.targets:
            opened.setdefault(arrival.purchase, []).append(arrival)
        ventures = [Venture(reach, group[0], self._promise(group)) for group in opened.values()]
        ventures.sort(key=lambda venture: -venture.promise / (venture.arrival.cost + SPENDING // 256))
        return ventures[:_SHORTLIST]

    def _enriching(self, whole: Reach) -> list[Venture]:
        """The first viewpoint on the way to the richest homecoming, which is a look that costs nothing."""
        ends = whole.homecomings or whole.holdings
        richest = max(ends, key=lambda arrival: self._resources.worth(whole.load(arrival)))
        viewpoints = set(self._viewpoints)
        return [Venture(whole, arrival, 0) for arrival in whole.way(richest) if arrival.cell in viewpoints][
            :1
        ]

    def _merit(self, venture: Venture, now: Outlook) -> Merit:
        start = venture.reach.state(venture.arrival)
        after = self._scout.survey(
            self._tolls, start, targets=self._viewpoints, budget=self._budget, fine=True
        )
        outlook = self._outlook(after)
        promise = self._promise([arrival for arrival in after.targets if arrival.cost < SPENDING])
        loss = max(0, now.worth - outlook.worth)
        purchases, walk = divmod(venture.arrival.cost, SPENDING)
        cost = loss + purchases / 2 + (1 + walk) / _WALK_PER_WORTH
        leads_on = any(
            self._frontier.borders_unseen(self._belief.known_map.position(a.cell)) for a in after.targets
        )
        return Merit(leads_on, outlook.gets_home, loss == 0, promise / cost)

    def _outlook(self, reach: Reach) -> Outlook:
        ends = reach.homecomings or reach.holdings
        return Outlook(bool(reach.homecomings), max(self._resources.worth(reach.load(end)) for end in ends))

    def _promise(self, arrivals: list[Arrival]) -> int:
        positions = {self._belief.known_map.position(arrival.cell) for arrival in arrivals}
        return self._frontier.promise(positions, positions)
