"""What can be reached from a state, and how: a uniform-cost search with novelty pruning. It proves nothing."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property, reduce
from typing import NamedTuple

from planner.control._meter import Meter
from planner.control.config import DEFAULT_CONFIG
from planner.control.explanation import Explanation
from planner.grounding.task import GroundTask
from planner.grounding.task_analysis import TaskAnalysis
from planner.grounding.translator import Translator
from planner.language.domain import symbols_behind
from planner.language.tree import Variable, expressions_in
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.algorithms._novelty_ucs import NoveltyUniformCost
from planner.successors.single_moves import single_moves
from planner.system import limits

FORBIDDEN = -1
_MOST_BYTES, _BYTES_BESIDE_A_STATE = 400_000_000, 100


class Novelty(NamedTuple):
    """Which states are told apart. Of those that are not, only the first `width` are expanded."""

    features: Collection[Variable]
    partition: Collection[Variable]
    counted: Collection[Variable]  # Of the partition. How often they have risen is part of it too.
    width: int = 1
    by_last_rise: bool = False  # And so is where they last rose.


class Surcharges(NamedTuple):
    """What is added to the costs of moves, in whole units, or `FORBIDDEN`."""

    rises: Mapping[Variable, int]  # For a move that raises a variable of the partition.
    falls: Mapping[Variable, int]
    side_effects: Mapping[str, int]  # By action: for changing another variable, and none of the partition.


class Node(NamedTuple):
    id: int
    cost: int  # In whole units, with surcharges.


def _counting_actions(problem: Problem) -> frozenset[str]:
    """Those that read a wide counter. Tabulating each of its values takes longer than a few short searches."""
    counters = (v for v in problem.domain.tables if v.changes and v.type.numeric)
    wide = {
        counter for counter in counters if len(problem.extent(counter.type)) > DEFAULT_CONFIG.wide_counter
    }
    actions = problem.domain.actions if wide else ()
    return frozenset(action.name for action in actions if wide & symbols_behind(expressions_in(action.body)))


class SearchTrees:
    """Grounds a problem once, for searches from `start` or from where a plan leads."""

    def __init__(self, problem: Problem, start: State) -> None:
        self._meter = Meter(limits.current())
        translator = Translator(problem, start, self._meter, DEFAULT_CONFIG)
        translation = translator.translation(Explanation(limits.current()), _counting_actions(problem))
        self._task, self._moves = translation.task, problem.moves
        self._numbers: dict[Variable, list[int]] = {}
        for number in range(self._task.variables.count):
            self._numbers.setdefault(translation.declaration(number), []).append(number)

    @cached_property
    def goal_is_possible(self) -> bool:
        """False if the goal asks for a value that no move anywhere could bring about."""
        task, indices = self._task, self._task.layout.unpack(self._task.start)
        if not task.goal.is_possible:
            return False
        analysis = TaskAnalysis(task, self._meter, DEFAULT_CONFIG)
        return all(
            indices[number] in wanted
            or number in task.abstraction.anchors  # The writers of a mover's cell are not listed.
            or not task.is_known(number)
            or analysis.writers(number).size
            for number, wanted in task.goal.facts.items()
        )

    def after(self, plan: Iterable[str]) -> bytes | None:
        """The state that a plan leads to, as the root of a search. None if a move does not apply."""
        task = self._task
        try:
            return reduce(single_moves(task, self._meter).after, map(task.labels.index, plan), task.start)
        except ValueError:
            return None

    def tree(self, surcharges: Surcharges, novelty: Novelty, root: bytes | None = None) -> "SearchTree":
        """A search that has not yet begun."""
        task, moves = self._task, self._moves
        partition = {number: v for v in novelty.partition for number in self._numbers.get(v, ())}
        search = NoveltyUniformCost(
            single_moves(task, self._meter),
            task.variables,
            root or task.start,
            features=[number for v in novelty.features for number in self._numbers.get(v, ())],
            partition=[
                (number, surcharges.rises.get(v, 0), surcharges.falls.get(v, 0), v in novelty.counted)
                for number, v in partition.items()
            ],
            side_effects=[surcharges.side_effects.get(moves[label].action.name) for label in task.labels],
            unit=task.cost_unit,
            width=novelty.width,
            by_last_rise=novelty.by_last_rise,
        )
        return SearchTree(task, search, self._numbers, partition)


class SearchTree:
    """A search, and the nodes that it has expanded. A variable that is asked about must have no index."""

    def __init__(
        self,
        task: GroundTask,
        search: NoveltyUniformCost,
        numbers: Mapping[Variable, list[int]],
        partition: Mapping[int, Variable],
    ) -> None:
        self._task, self._search, self._numbers, self._partition = task, search, numbers, partition

    def grow(
        self,
        budget: int,
        *,
        most_cost: int | None = None,
        until_goal: bool = False,
        until: tuple[Variable, Collection[int]] | None = None,
    ) -> Node | None:
        """Expands up to `budget` states in all. It stops at a node where a variable has one of some values."""
        budget = min(budget, _MOST_BYTES // (len(self._task.start) + _BYTES_BESIDE_A_STATE))
        number, values = (self._number(until[0]), set(until[1])) if until else (0, set())
        found = self._search.grow(budget, most_cost, until_goal, number, values)
        return self._node(found) if found >= 0 else None

    @property
    def goal(self) -> Node | None:
        return self._node(self._search.found) if self._search.found >= 0 else None

    @property
    def expanded(self) -> int:
        return self._search.expanded

    @property
    def exhausted(self) -> bool:
        return self._search.exhausted

    @property
    def pruned(self) -> bool:
        """Whether a wider search would see more states."""
        return self._search.pruned

    def first_with_each_value(
        self, variable: Variable, values: Collection[int] | None = None
    ) -> dict[int, Node]:
        """For each of a variable's values, or each of some. Like all lists here, it is cheapest first."""
        number = self._number(variable)
        found = self._search.first_of_each([number], number, None if values is None else set(values))
        return {self._search.value(id, number): self._node(id) for id in found}

    def first_in_each_partition(self, where: tuple[Variable, Collection[int]] | None = None) -> list[Node]:
        number, values = (self._number(where[0]), set(where[1])) if where else (0, None)
        return list(map(self._node, self._search.first_of_each(list(self._partition), number, values)))

    def value(self, node: Node, variable: Variable) -> int:
        return self._search.value(node.id, self._number(variable))

    def partition(self, node: Node) -> Counter[Variable]:
        """The values of the partition's variables, summed over their indices."""
        values = Counter[Variable]()
        for number, variable in self._partition.items():
            values[variable] += self._search.value(node.id, number)
        return values

    def plan(self, node: Node) -> list[str]:
        return [self._task.labels[label] for label in self._search.plan(node.id)]

    def path(self, node: Node) -> list[Node]:
        """The node after each move of its plan."""
        return list(map(self._node, self._search.path(node.id)[1:]))

    def first_on_path(self, node: Node, least_cost: int) -> Node:
        return self._node(self._search.path(node.id, least_cost)[0])

    def _node(self, id: int) -> Node:
        return Node(id, self._search.cost(id))

    def _number(self, variable: Variable) -> int:
        return self._numbers[variable][0]
