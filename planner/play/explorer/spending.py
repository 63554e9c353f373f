"""Chooses what to spend, once nothing more can be seen for free. It is a guess, so it keeps what options it can."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from planner.play.explorer.belief import Belief
from planner.play.explorer.frontier import ViewFrontier
from planner.play.explorer.lookahead import Lookahead, Outcomes
from planner.play.explorer.supplies import SPENDING, Supplies
from planner.search.trees import Node

_SHORTLIST = 4  # For each way of paying.
_LEAST_BUDGET, _BUDGET_PER_CELL = 100_000, 30  # States, for each search.
# Costs are in units of `Supplies.worth`.
_WALK_PER_WORTH = 150
_WORTH_OF_REACH = 6  # Of being able to get to all the cells that are in reach now.
_LATER_SHARE = 0.7  # What a cell that more spending could still show counts for, against one that is shown.


class Guess(NamedTuple):
    """A way to a viewpoint that spends something."""

    outcomes: Outcomes
    node: Node


class Rank(NamedTuple):
    """Of a guess, the weightiest first. Among equals, the most cells seen for the cost wins."""

    leads_on: bool  # An unseen cell could be walked up to afterwards. Otherwise what is seen is of no use.
    gets_home: bool
    loses_nothing: bool  # As much could be brought home afterwards as now.


class Spending(NamedTuple):
    plan: list[str]
    is_safe: bool  # It loses neither the way home nor anything of worth.


class Guesses:
    """Searches on from the end of each of a few guesses, to see what it opens and what it leaves possible."""

    def __init__(
        self, lookahead: Lookahead, now: Outcomes, belief: Belief, frontier: ViewFrontier, supplies: Supplies
    ) -> None:
        """`now` is the widest search of all that the agent can do."""
        self._lookahead, self._now, self._frontier, self._supplies = lookahead, now, frontier, supplies
        self._position = belief.known_map.position
        self._budget = _LEAST_BUDGET + _BUDGET_PER_CELL * len(belief.known_map.appearances)
        self._viewpoints = frontier.viewpoints()
        self._spending_anything = supplies.surcharges(supplies.scarce, SPENDING)

    def choose(self) -> Spending | None:
        if not self._now.on(self._viewpoints):
            return None
        guesses = [*self._on_the_way_to_riches(), *self._shortlist(self._now)]
        for spendable in [(), *([variable] for variable in self._supplies.scarce)]:
            surcharges = self._supplies.surcharges(spendable, SPENDING)
            guesses += self._shortlist(self._lookahead.search(surcharges, self._budget))
        distinct = {guess.outcomes.tree.state(guess.node): guess for guess in guesses}
        afterwards = {guess: self._after(guess) for guess in distinct.values()}
        ranks = {guess: self._rank(after) for guess, after in afterwards.items()}
        top = max(ranks.values())
        if self._now.returns and not (top.leads_on or top.gets_home):
            return None
        leaders = [guess for guess, rank in ranks.items() if rank == top]
        best = max(leaders, key=lambda guess: self._gain_per_cost(guess, afterwards[guess]))
        return Spending(best.outcomes.tree.plan(best.node), top.gets_home and top.loses_nothing)

    def _shortlist(self, outcomes: Outcomes) -> list[Guess]:
        """Viewpoints that the same spending opens make one guess."""
        opened: dict[Node, dict[int, Node]] = {}
        for cell, node in outcomes.on(self._viewpoints).items():
            opened.setdefault(outcomes.last_spending(node), {})[cell] = node
        gains = {next(iter(group.values())): self._gain(group) for group in opened.values()}
        ranked = sorted(gains, key=lambda node: -gains[node] / (node.cost + SPENDING // 256))
        return [Guess(outcomes, node) for node in ranked[:_SHORTLIST]]

    def _on_the_way_to_riches(self) -> list[Guess]:
        """The first viewpoint on the way to the best inventory. The agent would pass it anyway."""
        now, viewpoints = self._now, set(self._viewpoints)
        return [Guess(now, node) for node in now.tree.path(now.richest) if now.cell(node) in viewpoints][:1]

    def _after(self, guess: Guess) -> Outcomes:
        start = guess.outcomes.tree.state(guess.node)
        return self._lookahead.search(self._spending_anything, self._budget, start=start, fine=True)

    def _rank(self, after: Outcomes) -> Rank:
        viewpoints = map(self._position, after.on(self._viewpoints))
        leads_on = any(map(self._frontier.borders_unseen, viewpoints))
        return Rank(leads_on, bool(after.returns), not self._loss(after))

    def _loss(self, after: Outcomes) -> int:
        return max(0, self._now.worth(self._now.richest) - after.worth(after.richest))

    def _gain_per_cost(self, guess: Guess, after: Outcomes) -> float:
        viewpoints = after.on(self._viewpoints)
        gain: float = self._gain(cell for cell, node in viewpoints.items() if node.cost < SPENDING)
        times_spent, walk = divmod(guess.node.cost, SPENDING)
        cost = times_spent / 2 + (1 + walk) / _WALK_PER_WORTH
        if loss := self._loss(after):
            gain += _LATER_SHARE * (self._gain(viewpoints) - gain)
            cost += loss + _WORTH_OF_REACH * self._reach_lost(after)
        return gain / cost

    def _reach_lost(self, after: Outcomes) -> float:
        """The share of the cells in reach now that would be out of reach, should the guess turn up nothing.

        This is relative reachability (Krakovna et al. 2018). It prices a resource by what it can do: the only
        raft opens every lake, and a stone that has been laid still bridges its gap.
        """
        if after.returns:
            after = self._reach_from(after.tree.state(after.richest))
        return max(0, 1 - len(after.on()) / self._cells_in_reach)

    @cached_property
    def _cells_in_reach(self) -> int:
        return len(self._reach_from(None).on())

    def _reach_from(self, start: bytes | None) -> Outcomes:
        return self._lookahead.search(self._spending_anything, self._budget, start=start)

    def _gain(self, viewpoints: Iterable[int]) -> int:
        positions = set(map(self._position, viewpoints))
        return self._frontier.gain(positions, positions)
