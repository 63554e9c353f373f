"""Agents that see the whole map, and differ in when they plan again."""

from abc import ABC, abstractmethod

from planner.analysis.move_geometry import offset_between
from planner.model.state import State
from planner.model.turns import take_turn
from planner.play.agents.route import Route, rest_of
from planner.play.agents.router import Router
from planner.play.observations import FullView, Observation
from planner.play.searching import Searcher

_LEAST_PATIENCE = 100  # Turns. On a larger map, one for each cell.


class Replanner(ABC):
    """Follows a route, waits while the opponent cuts off all routes, and gives up if the map itself does."""

    router: Router

    def __init__(self, searcher: Searcher) -> None:
        self.searcher = searcher
        self.replanned: list[int] = []
        self.route: Route = ()
        self.turn = -1
        self.opponent: int | None = None
        self.standstill = 0  # Turns since the opponent last moved.

    def act(self, observation: Observation) -> str | None:
        assert isinstance(observation, FullView)
        problem, state, opponent, _ = observation
        self.turn += 1
        self.standstill = self.standstill + 1 if opponent == self.opponent else 0
        self.opponent = opponent
        if self.turn == 0:
            self.router = Router(problem, self.searcher)
        elif problem is not self.router.problem:
            bumped = self.route and take_turn(problem, self.route[0].before, self.route[0].label).refusal
            self.router.reveal(problem, obstacle=bool(bumped))
            self.route = ()
        self.route = rest_of(self.route, state)
        self.revise(state)
        if self.route:
            return self.follow(state)
        patience = max(_LEAST_PATIENCE, problem.rows * problem.columns)
        if self.standstill > patience or not self.router.direct(state, opponent):
            return None
        return self.bide(state)

    @abstractmethod
    def revise(self, state: State) -> None:
        """Decides whether to keep `route`."""

    def follow(self, state: State) -> str:
        return self.route[0].label

    def bide(self, state: State) -> str:
        """The move to make while the opponent leaves no route."""
        return self.router.wait(state, self.opponent)

    def adopt(self, route: Route) -> None:
        self.route = route
        if self.turn and self.turn not in self.replanned[-1:]:
            self.replanned.append(self.turn)


class Always(Replanner):
    """Plans afresh every turn, as if the opponent would never move again."""

    def revise(self, state: State) -> None:
        best = self.router.around(state, self.opponent)
        # Where moves cost nothing, changing between equally cheap routes could go round in a circle.
        is_open = best and self.router.is_clear(self.route, self.opponent)
        as_good = is_open and self.route[0].to_go <= best[0].to_go
        self.adopt(self.route if as_good else best)


class Danger(Replanner):
    """The policy of Zachary Jaffee and George Hodulik: replan when threatened, and again a little later."""

    def __init__(self, searcher: Searcher, radius: int = 3, lookahead: int = 3, cooldown: int = 4) -> None:
        super().__init__(searcher)
        self.radius, self.lookahead, self.cooldown = radius, lookahead, cooldown
        self.danger = 0

    def revise(self, state: State) -> None:
        if self.danger >= self.cooldown:
            self.danger, self.route = 0, ()
        else:
            if self.danger:
                self.danger += 1
            if self._threatened(state):
                self.danger, self.route = 1, ()
        if not self.route:
            self.adopt(self.router.around(state, self.opponent))

    def _threatened(self, state: State) -> bool:
        ahead = [step.after.here for step in self.route[: self.lookahead]]
        if self.opponent is None or self.opponent not in ahead:
            return False
        return max(map(abs, offset_between(self.router.problem, state.here, self.opponent))) <= self.radius
