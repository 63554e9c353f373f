"""Tries plans on one completion of the known map."""

from collections.abc import Sequence

from planner.play.explorer.belief import Belief
from planner.play.explorer.lookahead import Lookahead, Outcomes
from planner.play.explorer.supplies import SPENDING, Supplies
from planner.play.observations import Position, window
from planner.search.trees import Node

_LEAST_BUDGET, _BUDGET_PER_CELL = 15_000, 30  # States, for each search.
_COMPILING, _COMPILING_A_CELL = 15_000, 20  # In states that take as long.
_BLIND = 0.985  # What is left of a win for each spending that must come before the whole way is in sight.
_UNSETTLED = 0.5  # The score of a search that runs out of budget.


class CompletionTrial:
    def __init__(self, belief: Belief, completion: Belief, supplies: Supplies) -> None:
        self._seen, self._position = belief.known_map.appearances, completion.known_map.position
        self._view = [(0, 0), *window(belief.domain.game.view or 0)]
        self._lookahead = Lookahead(completion.problem, completion.state, supplies)
        self._spending, self._saving = (
            supplies.surcharges(supplies.scarce, SPENDING),
            supplies.surcharges((), 0),
        )
        cells = len(completion.known_map.appearances)
        self._budget = _LEAST_BUDGET + _BUDGET_PER_CELL * cells
        self.work = _COMPILING + _COMPILING_A_CELL * cells

    def win(self) -> list[tuple[str, Position]]:
        """The moves of a win that spends least, each with where it ends. Empty if none is found."""
        outcomes = self._seek_win(None)
        if not (goal := outcomes.tree.goal):
            return []
        return list(zip(outcomes.tree.plan(goal), self._way(outcomes, goal).values(), strict=True))

    def score(self, plan: Sequence[str]) -> float:
        """1 if a plan leaves a win that the agent would then see, and 0 if it leaves none.

        The search knows the whole completion and the agent will not, so a win that takes more guesses counts less.
        """
        if not (start := self._lookahead.after(plan)):
            return 0
        outcomes = self._seek_win(start)
        if not (goal := outcomes.tree.goal):
            return 0 if outcomes.tree.exhausted else _UNSETTLED
        return _BLIND ** self._blind_spendings(start, self._way(outcomes, goal))

    def _blind_spendings(self, start: bytes, way: dict[Node, Position]) -> int:
        if not (unseen := {position for position in way.values() if position not in self._seen}):
            return 0
        free = self._lookahead.search(self._saving, self._budget, start=start)
        self.work += free.tree.expanded
        spent = dict.fromkeys(
            map(self._position, free.on()), 0
        )  # Before the agent first stands on each cell.
        for node, position in way.items():
            spent.setdefault(position, node.cost // SPENDING)
        return max(
            min(spent[at] for down, across in self._view if (at := (row + down, column + across)) in spent)
            for row, column in unseen
        )

    def _seek_win(self, start: bytes | None) -> Outcomes:
        outcomes = self._lookahead.search(self._spending, self._budget, start=start, fine=True, to_goal=True)
        self.work += outcomes.tree.expanded
        return outcomes

    def _way(self, outcomes: Outcomes, end: Node) -> dict[Node, Position]:
        return {node: self._position(outcomes.cell(node)) for node in outcomes.tree.path(end)}
