"""Optimal plans from the agent's present state, for agents that see the whole map."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from planner.language.domain import symbols_behind
from planner.language.tree import NONE
from planner.model.interpreter import Step
from planner.model.problem import Problem
from planner.model.state import State
from planner.play.game import NO_MOVE
from planner.play.searching import Searcher
from planner.play.variants import with_opponent


class Leg(NamedTuple):
    before: State
    label: str
    after: State
    to_go: int  # The cost of this move and all that follow.


Route = tuple[Leg, ...]


def route_of(problem: Problem, state: State, labels: list[str]) -> Route:
    """The moves with their states and costs. They must all apply."""
    steps = [Step(state, 0)]
    for label in labels:
        step = problem.interpreter.apply(steps[-1].state, label)
        assert isinstance(step, Step), step
        steps.append(step)
    legs, to_go = [], 0
    for number in reversed(range(len(labels))):
        to_go += steps[number + 1].cost
        legs.append(Leg(steps[number].state, labels[number], steps[number + 1].state, to_go))
    return tuple(reversed(legs))


def rest_of(route: Route, state: State) -> Route:
    """What is left of a route after a turn, or nothing if the agent has been thrown off it."""
    if route and route[0].after == state:
        return route[1:]
    return route if route and route[0].before == state else ()


class Routes:
    """Plans on one apparent map. An empty route means that there is none."""

    def __init__(self, problem: Problem, searcher: Searcher) -> None:
        self.problem, self._searcher = problem, searcher
        self._world = lru_cache(maxsize=16)(lambda opponent: with_opponent(problem, opponent))
        self.around = lru_cache(maxsize=256)(self._around)
        self._direct: Route = ()

    def _around(self, state: State, opponent: int | None) -> Route:
        """The best route if the opponent stays where it is."""
        world = self._world(opponent)
        return route_of(world, state, self._searcher.solve(world, state).moves or [])

    def direct(self, state: State, opponent: int | None) -> Route:
        """The best route if the opponent gets out of the way."""
        place = self.problem.domain.game.opponent
        if place and opponent is not None:
            if place in symbols_behind([self.problem.domain.goal]):
                return self.around(state, opponent)
            if place.type.optional or state.here != NONE:
                opponent = NONE if place.type.optional else state.here
        self._direct = rest_of(self._direct, state) or self.around(state, opponent)
        return self._direct

    def is_clear(self, route: Route, opponent: int | None) -> bool:
        """Whether the moves go as planned with the opponent on that cell."""
        if opponent is None or not route:
            return bool(route)
        labels = (leg.label for leg in route)
        return self._world(opponent).interpreter.replay(labels, route[0].before).state == route[-1].after

    def step_to(self, state: State, opponent: int | None, cell: int) -> str | None:
        """A move that ends on a cell. Those for games only come first, since they include any way to wait."""
        interpreter, moves = self._world(opponent).interpreter, self.problem.game_moves
        for label in sorted(moves, key=lambda label: not moves[label].action.games_only):
            step = interpreter.apply(state, label)
            if isinstance(step, Step) and step.state == State((cell, *state.scalars[1:]), state.changes):
                return label
        return None

    def wait(self, state: State, opponent: int | None) -> str:
        return self.step_to(state, opponent, state.here) or NO_MOVE
