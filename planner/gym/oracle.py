"""Optimal advice for the states of one problem."""

import math
from collections.abc import Callable
from typing import NamedTuple

from planner.model.problem import Problem
from planner.model.state import State
from planner.model.turns import take_turn
from planner.search import Result, solve

_Known = tuple[str | None, float]  # An optimal move, and the cost to go.
_MOST_REMEMBERED = 200_000  # States.


class Advice(NamedTuple):
    """An optimal move, and the least cost from here to the goal.

    There is no move at the goal, where the cost is 0, nor at a dead end, where it is infinite.
    """

    action: int | None
    move: str | None
    cost_to_go: float


DEAD_END = Advice(None, None, math.inf)


class Oracle:
    """Solves from a state, unless that lies on a plan found before."""

    def __init__(self, problem: Problem, solver: Callable[..., Result] = solve) -> None:
        self.problem, self._solve = problem, solver
        self._known: dict[State, _Known] = {}

    def advise(self, state: State, time_limit: float | None, memory_limit: float | None) -> _Known:
        if state not in self._known:
            result = self._solve(self.problem, start=state, time_limit=time_limit, memory_limit=memory_limit)
            if result.status == "gave-up":
                failure = MemoryError if result.limit == "memory" else TimeoutError
                raise failure(f"the oracle gave up at the {result.limit} limit")
            if len(self._known) > _MOST_REMEMBERED:
                self._known.clear()
            self._remember(state, result.moves)
        return self._known[state]

    def _remember(self, state: State, plan: list[str] | None) -> None:
        """Every tail of an optimal plan is optimal too."""
        if plan is None:
            self._known[state] = None, math.inf
            return
        left = self.problem.interpreter.replay(plan, state).cost
        # Answers are overwritten, not merged: with free moves, two plans mixed could go round in a circle.
        for move in plan:
            self._known[state] = move, float(self.problem.cost_value(left))
            state, cost, _ = take_turn(self.problem, state, move)
            left -= cost
        self._known[state] = None, 0.0
