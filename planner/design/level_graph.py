"""A problem with its state graph, as far as that has been explored."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cached_property
from typing import TypeAlias

from planner.containers.costs import INFINITE_COST, MAX_COST
from planner.control._meter import Meter
from planner.control.budget import within
from planner.control.config import DEFAULT_CONFIG, SearchConfig
from planner.control.explanation import Explanation
from planner.design._state_graph import StateGraph
from planner.grounding.translation import Translation
from planner.grounding.translator import translate
from planner.language.diagnostics import InputError
from planner.model.problem import Problem
from planner.successors._generator import SuccessorGenerator
from planner.successors.single_moves import single_moves
from planner.system import limits

_SLICE = 1 << 21  # Work between updates of the progress line.
_WORK_PER_STATE = 40  # In counting effort.
_FEW_CELLS = 150
_UNCOMPILED = DEFAULT_CONFIG.switching_off(("reachability", "diagrams"))

_Ending: TypeAlias = "tuple[int, _Ending] | None"  # A plan's last labels, as a linked list.


def config_for(problem: Problem) -> SearchConfig:
    """For a short search. On a small map that is over before diagrams would have been built."""
    return _UNCOMPILED if problem.rows * problem.columns <= _FEW_CELLS else DEFAULT_CONFIG


class LevelGraph:
    """`cost` and the plans are known once the graph `is_settled`. Nothing is compiled before it is needed."""

    def __init__(self, problem: Problem, config: SearchConfig = DEFAULT_CONFIG) -> None:
        self.problem, self._config, self._limits = problem, config, limits.current()
        self._meter = Meter(self._limits)

    @cached_property
    def translation(self) -> Translation:
        problem = self.problem
        return translate(problem, problem.initial, self._meter, Explanation(self._limits), self._config)

    @cached_property
    def successors(self) -> SuccessorGenerator:
        return single_moves(self.translation.task, self._meter)

    @cached_property
    def graph(self) -> StateGraph:
        return StateGraph(self.successors, self.translation.task.start)

    @property
    def effort(self) -> int:
        """All the work so far, as a number of ordinary states."""
        return self._meter.work // _WORK_PER_STATE

    def explore(self, most_expanded: int, *, wholly: bool = False) -> bool:
        """Goes on until the graph is settled, or `wholly` known. Returns whether it is."""
        graph = self.graph
        while not (graph.exhausted if wholly else graph.is_settled):
            before = graph.expanded, graph.is_settled
            graph.advance(most_expanded - graph.expanded, _SLICE)
            self._limits.status = f"{graph.expanded:,} states expanded"
            if graph.expanded >= most_expanded and before == (graph.expanded, graph.is_settled):
                return False
        return True

    def settles_within(self, effort: int) -> bool:
        """Explores with a bound on the work too, since a faulty move may loop for long. If false, drop the graph."""
        _ = self.graph  # Translating has budgets of its own.
        return bool(within(self._meter, effort * _WORK_PER_STATE, lambda: self.explore(effort)))

    @cached_property
    def cost(self) -> int | float | None:
        """The optimum, or None if there is no plan. One plan is replayed on the interpreter first."""
        assert self.graph.is_settled
        if self.graph.optimum == INFINITE_COST:
            return None
        if self.graph.optimum > MAX_COST:
            raise InputError("the costs are too large to add up exactly", file=self.problem.map.source.name)
        state, cost, _, _ = self.problem.interpreter.replay(next(self.plans()))
        if state is None or not self.problem.interpreter.is_goal(state) or cost != self.graph.optimum:
            raise RuntimeError("the state graph and the rules disagree on a plan")
        return self.problem.cost_value(cost)

    def count_plans(self) -> int | float:
        count = self.graph.count_plans()
        return math.inf if count is None else count

    def plans(self) -> Iterator[list[str]]:
        """Each optimal plan once, and without end if free cycles allow.

        A plan is an ending, and before it the oldest way to where that begins. Each other way into a state on that
        stretch makes a longer ending.
        """
        labels = self.translation.task.labels
        endings: deque[tuple[int, _Ending]] = deque((goal, None) for goal in self.graph.ends())
        while endings:
            state, ending = endings.popleft()
            while True:
                ways = [(source, (label, ending)) for source, label in self.graph.ways_into(state)]
                endings += ways[1:] if state else ways
                if not state:
                    break
                state, ending = ways[0]
            plan = []
            while ending:
                label, ending = ending
                plan.append(labels[label])
            yield plan

    @cached_property
    def _optimal_moves(self) -> dict[int, dict[str, int]]:
        """For each state that an optimal plan leaves, the labels of such moves and where they lead."""
        moves: defaultdict[int, dict[str, int]] = defaultdict(dict)
        pending = self.graph.ends()
        while pending:
            state = pending.pop()
            for source, label in self.graph.ways_into(state):
                if source not in moves:
                    pending.append(source)
                moves[source][self.translation.task.labels[label]] = state
        return dict(moves)

    def kinds_of_move(self) -> set[frozenset[tuple[int, int]]]:
        """For each move of one optimal plan, the arrays that it changes, with any new values that are not cells."""
        task, state, kinds = self.translation.task, self.graph.ends()[0], set()
        while state:
            source = self.graph.ways_into(state)[0][0]
            before, after = (task.layout.unpack(self.graph.state(id)) for id in (source, state))
            changed = [(task.array_of(v), new) for v, new in enumerate(after) if new != before[v]]
            kinds.add(frozenset((array.number, 0 if array.kind == "cell" else new) for array, new in changed))
            state = source
        return kinds

    def overlap(self, other: "LevelGraph") -> float:
        """0 if no plan is optimal both here and there. Else the share of the choices on such plans that both have.

        The other's own moves may be made in between.
        """
        mine, theirs, labels = self._optimal_moves, other._optimal_moves, self.problem.moves
        pending, seen = [(0, 0)], {(0, 0)}
        choices: dict[int, set[str]] = {}  # By state here: the other's optimal moves after the same moves.
        shares_a_plan = False
        while pending:
            state, twin = pending.pop()
            shares_a_plan |= state not in mine and twin not in theirs
            choices.setdefault(state, set()).update(
                label for label in theirs.get(twin, ()) if label in labels
            )
            for label, target in theirs.get(twin, {}).items():
                after = mine.get(state, {}).get(label) if label in labels else state
                if after is not None and (after, target) not in seen:
                    seen.add((after, target))
                    pending.append((after, target))
        agreed = sum(moves == mine.get(state, {}).keys() for state, moves in choices.items())
        return (1 + agreed) / (1 + len(choices)) if shares_a_plan else 0
