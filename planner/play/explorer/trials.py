"""Tries plans on one completion of the known map."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from planner.play.explorer.belief import Belief
from planner.play.explorer.lookahead import Lookahead, Outcomes
from planner.play.explorer.supplies import SPENDING, Supplies
from planner.play.observations import Position, window
from planner.search.trees import Node

_LEAST_BUDGET, _BUDGET_PER_CELL = 15_000, 30  # States, for each search.
_COMPILING, _COMPILING_A_CELL = 15_000, 20  # In states that take as long.
_BLIND = 0.985  # What is left of a win for each spending that must come before the whole way is in sight.
_UNSETTLED = 0.5  # The score of a search that runs out of budget.

Plan = tuple[str, ...]


class TrialVerdict(NamedTuple):
    """What comes of a plan on one completion."""

    score: float
    sequel: Plan = ()  # The next guess on the way to the win, if it keeps to cells that are already known.


class CompletionTrial:
    def __init__(self, belief: Belief, completion: Belief, supplies: Supplies) -> None:
        self._seen, self._position = belief.known_map.appearances, completion.known_map.position
        self._cells = completion.known_map.appearances
        self._verdicts: dict[Plan, TrialVerdict] = {}
        self._view = [(0, 0), *window(belief.domain.game.view or 0)]
        self._lookahead = Lookahead(completion.problem, completion.state, supplies)
        self._spending, self._saving = (
            supplies.surcharges(supplies.scarce, SPENDING),
            supplies.surcharges((), 0),
        )
        cells = len(self._cells)
        self._budget = _LEAST_BUDGET + _BUDGET_PER_CELL * cells
        self.work = _COMPILING + _COMPILING_A_CELL * cells

    def win(self) -> list[tuple[str, Position]]:
        """The moves of a win that spends least, each with where it ends. Empty if none is found."""
        outcomes = self._seek_win(None)
        if not (goal := outcomes.tree.goal):
            return []
        return list(zip(outcomes.tree.plan(goal), self._way(outcomes, goal).values(), strict=True))

    def score(self, plan: Sequence[str]) -> float:
        return self.verdict(tuple(plan)).score

    def verdict(self, plan: Plan) -> TrialVerdict:
        """The score is 1 if a plan leaves a win that the agent would then see, and 0 if it leaves none.

        The search knows the whole completion and the agent will not, so a win that takes more guesses counts less.
        """
        if plan not in self._verdicts:
            self._verdicts[plan] = self._try(plan)
        return self._verdicts[plan]

    def _try(self, plan: Plan) -> TrialVerdict:
        if not (start := self._lookahead.after(plan)):
            return TrialVerdict(0)
        outcomes = self._seek_win(start)
        if not (goal := outcomes.tree.goal):
            return TrialVerdict(0 if outcomes.tree.exhausted else _UNSETTLED)
        way = self._way(outcomes, goal)
        if all(position in self._seen for position in way.values()):
            return TrialVerdict(1)
        in_reach = self._in_reach(start)
        if not (blind := self._blind_spendings(in_reach, way)):
            return TrialVerdict(1)
        if any(position not in self._seen for position in in_reach):
            return TrialVerdict(_BLIND**blind)  # On new ground, the agent learns enough to choose afresh.
        moves = zip(outcomes.tree.plan(goal), way.values(), strict=True)
        return TrialVerdict(_BLIND**blind, self._next_guess(moves, self._unseen_from(in_reach)))

    def _in_reach(self, start: bytes) -> list[Position]:
        free = self._lookahead.search(self._saving, self._budget, start=start)
        self.work += free.tree.expanded
        return list(map(self._position, free.on()))

    def _blind_spendings(self, in_reach: Collection[Position], way: dict[Node, Position]) -> int:
        spent = dict.fromkeys(in_reach, 0)  # Before the agent first stands on each cell.
        for node, position in way.items():
            spent.setdefault(position, node.cost // SPENDING)
        return max(
            min(spent[at] for down, across in self._view if (at := (row + down, column + across)) in spent)
            for row, column in way.values()
            if (row, column) not in self._seen
        )

    def _next_guess(self, moves: Iterable[tuple[str, Position]], shown: set[Position]) -> Plan:
        """Some moves as far as their first new view. Empty if they leave the known cells before that."""
        plan: Plan = ()
        for label, position in moves:
            if position not in self._seen:
                break
            plan += (label,)
            if self._unseen_from([position]) - shown:
                return plan
        return ()

    def _unseen_from(self, viewpoints: Iterable[Position]) -> set[Position]:
        in_view = {(row + down, column + across) for row, column in viewpoints for down, across in self._view}
        return {position for position in in_view if position in self._cells and position not in self._seen}

    def _seek_win(self, start: bytes | None) -> Outcomes:
        outcomes = self._lookahead.search(self._spending, self._budget, start=start, fine=True, to_goal=True)
        self.work += outcomes.tree.expanded
        return outcomes

    def _way(self, outcomes: Outcomes, end: Node) -> dict[Node, Position]:
        return {node: self._position(outcomes.cell(node)) for node in outcomes.tree.path(end)}
