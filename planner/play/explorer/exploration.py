"""Chooses what to fetch or look at next, among the things that cost only moves."""

from planner.model.turns import take_turn
from planner.play.explorer.belief import NEARBY, Belief
from planner.play.explorer.frontier import ViewFrontier
from planner.play.explorer.lookahead import Lookahead, Outcomes
from planner.play.explorer.supplies import Supplies
from planner.search.trees import FORBIDDEN, Node

_BUDGET = 400_000
_SLACK = 10
_SETTING_OUT = 2  # Added to each walk, so that a viewpoint is not chosen only for being next door.
_FETCH_GAIN = 60  # What fetching a first tool or resource is worth, in cells seen.
_FIRST_WASTE = 96
_SPARE_SOURCES = 4  # Exploring never wastes the last few sources of a resource that are in reach.


class FreeExploration:
    def __init__(self, belief: Belief, frontier: ViewFrontier, supplies: Supplies, spiral: bool) -> None:
        self._belief, self._frontier, self._supplies, self._spiral = belief, frontier, supplies, spiral
        # The surcharge for a waste halves each time it is paid: such things are evidently plentiful.
        self.waste = _FIRST_WASTE

    def plan(self, lookahead: Lookahead, *, nearby: bool = False) -> list[str]:
        """The shortest way to the best that is in reach. It wastes a source only where plenty are left."""
        plan = self._plan(lookahead, self.waste, nearby)
        if wasted := self._wasted_cells(lookahead, plan):
            if self._sources_like(wasted[0], lookahead) - len(wasted) < _SPARE_SOURCES:
                return self._plan(lookahead, FORBIDDEN, nearby)
            self.waste //= 2
        return plan

    def _plan(self, lookahead: Lookahead, waste: int, nearby: bool) -> list[str]:
        viewpoints = self._frontier.viewpoints(NEARBY if nearby else None)
        outcomes = lookahead.search_near(self._supplies.surcharges((), waste), _BUDGET, viewpoints, _SLACK)
        best = self._choose(outcomes, outcomes.on(viewpoints))
        if best is None or (nearby and best.cost > NEARBY):
            return []
        return outcomes.tree.plan(best)

    def _choose(self, outcomes: Outcomes, reached: dict[int, Node]) -> Node | None:
        frontier = self._frontier
        viewpoints = {self._belief.known_map.position(cell): node for cell, node in reached.items()}
        fetches = {node: gain for node in outcomes.inventories if (gain := self._fetch_gain(outcomes, node))}
        if self._spiral:
            next_in_ring = min(viewpoints, key=frontier.spiral_order, default=None)
            urgent = [node for node, gain in fetches.items() if gain >= 1 or next_in_ring is None]
            return urgent[0] if urgent else viewpoints[next_in_ring] if next_in_ring else None
        gains: dict[Node, float] = {node: frontier.gain([at], viewpoints) for at, node in viewpoints.items()}
        gains |= {node: max(gain, gains.get(node, 0)) for node, gain in fetches.items()}
        return max(gains, key=lambda node: gains[node] / (node.cost + _SETTING_OUT) ** 2, default=None)

    def _fetch_gain(self, outcomes: Outcomes, node: Node) -> float:
        """More of something is worth less, the more of it the agent holds."""
        held, later = outcomes.inventory(outcomes.inventories[0]), outcomes.inventory(node)
        gained = [variable for variable in self._supplies.wanted if later[variable] > held[variable]]
        amounts = (1 if variable in self._supplies.tools else max(1, held[variable]) for variable in gained)
        return max((_FETCH_GAIN / amount**2 for amount in amounts), default=0)

    def _wasted_cells(self, lookahead: Lookahead, plan: list[str]) -> list[int]:
        """The cells that a plan uses up to refill what is already full."""
        problem, state, refills = lookahead.problem, lookahead.state, self._supplies.refills
        is_refill = {label: any(problem.moves[label].action is a for a in refills) for label in set(plan)}
        wasted: list[int] = []
        for label in plan if any(is_refill.values()) else ():
            before, state = state, take_turn(problem, state, label).state
            if is_refill[label] and self._belief.inventory(before) == self._belief.inventory(state):
                wasted += [cell for _, cell in state.changes.keys() - before.changes.keys()]
        return wasted

    def _sources_like(self, source: int, lookahead: Lookahead) -> int:
        """How many untouched cells that look like one are in reach for free."""
        known_map = self._belief.known_map
        looks = known_map.appearances[known_map.position(source)]
        reached = lookahead.search(self._supplies.surcharges((), 0), _BUDGET).on()
        untouched = reached.keys() - {cell for _, cell in lookahead.state.changes}
        return sum(known_map.appearances.get(known_map.position(cell)) == looks for cell in untouched)
