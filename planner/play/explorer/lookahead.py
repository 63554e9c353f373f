"""The explorer's searches on the map that it knows, and the questions that it asks of them."""

from collections.abc import Collection, Iterable
from functools import cached_property

from planner.model.problem import Problem
from planner.model.state import State
from planner.play.explorer.supplies import SPENDING, Inventory, Supplies
from planner.search.trees import Node, Novelty, SearchTree, SearchTrees, Surcharges


class Outcomes:
    """What one search can get to. Each list is cheapest first."""

    def __init__(self, tree: SearchTree, problem: Problem) -> None:
        self.tree = tree
        self._here, self._home = problem.domain.here, problem.start

    def on(self, cells: Collection[int] | None = None) -> dict[int, Node]:
        """The first node on each cell, or on each of some."""
        return self.tree.first_with_each_value(self._here, cells)

    @cached_property
    def inventories(self) -> list[Node]:
        """The first node with each inventory."""
        return self.tree.first_in_each_partition()

    @cached_property
    def returns(self) -> list[Node]:
        """The same, on the start cell."""
        return self.inventories_on([self._home])

    def inventories_on(self, cells: Collection[int]) -> list[Node]:
        return self.tree.first_in_each_partition(where=(self._here, cells))

    def cell(self, node: Node) -> int:
        return self.tree.value(node, self._here)

    def inventory(self, node: Node) -> Inventory:
        return self.tree.partition(node)

    def last_spending(self, node: Node) -> Node:
        """The node just after the last move that spent something on the way, or else the root."""
        return self.tree.first_on_path(node, node.cost - node.cost % SPENDING)


class Lookahead:
    """Compiles a problem once, for searches from `state` or from where a plan leads.

    A search keeps only `width` states for each pose and inventory, so it stays small among hundreds of trees
    that could be felled. It may therefore miss a plan.
    """

    def __init__(self, problem: Problem, state: State, supplies: Supplies) -> None:
        self.problem, self.state, self._supplies = problem, state, supplies
        self._trees = SearchTrees(problem, state)

    @property
    def may_win(self) -> bool:
        return self._trees.goal_is_possible

    def after(self, plan: Iterable[str]) -> bytes | None:
        return self._trees.after(plan)

    def search(
        self,
        surcharges: Surcharges,
        budget: int,
        *,
        start: bytes | None = None,
        width: int = 1,
        fine: bool = False,
        to_goal: bool = False,
    ) -> Outcomes:
        """A `fine` search also tells states apart by where they last gained something."""
        outcomes = self._begin(surcharges, start, width, fine)
        outcomes.tree.grow(budget, until_goal=to_goal)
        return outcomes

    def search_near(
        self, surcharges: Surcharges, budget: int, cells: Collection[int], slack: int
    ) -> Outcomes:
        """Goes no farther than `slack` beyond twice the distance to the nearest of some cells."""
        outcomes = self._begin(surcharges, None, 1, False)
        if nearest := outcomes.tree.grow(budget, until=(self.problem.domain.here, cells)):
            outcomes.tree.grow(budget, most_cost=2 * nearest.cost + slack)
        return outcomes

    def _begin(self, surcharges: Surcharges, start: bytes | None, width: int, fine: bool) -> Outcomes:
        supplies = self._supplies
        novelty = Novelty(supplies.pose, supplies.carried, supplies.counted, width, by_last_rise=fine)
        return Outcomes(self._trees.tree(surcharges, novelty, start), self.problem)
