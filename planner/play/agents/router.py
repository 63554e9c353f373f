"""Optimal plans from the agent's present state, for agents that see the whole map."""

from functools import lru_cache

from planner.language.domain import symbols_behind
from planner.language.tree import NONE
from planner.model.interpreter import Step
from planner.model.problem import Problem
from planner.model.state import State
from planner.play.agents.adaptive_astar import AdaptiveAStar
from planner.play.agents.route import Route, rest_of, route_of
from planner.play.game import NO_MOVE
from planner.play.searching import Searcher
from planner.play.variants import with_opponent
from planner.search.distances import goal_distances

_STATES_PER_CELL = 8  # With more states than this, the distances of all cost too much.
_CELLS_PER_EXPANSION = 30  # The compiled search covers about so many in the time that a repair takes for one.
_LEAST_EXPANSIONS = 100


class Router:
    """Plans on the apparent map. An empty route means that there is none."""

    def __init__(self, problem: Problem, searcher: Searcher) -> None:
        self.problem, self._searcher = problem, searcher
        self._world = lru_cache(maxsize=16)(lambda opponent: with_opponent(self.problem, opponent))
        self.around = lru_cache(maxsize=256)(self._around)
        self._direct: Route = ()
        self._latest: Route = ()
        self._repairer: AdaptiveAStar | None = None
        place = problem.domain.game.opponent
        self._goal_moves = place is not None and place in symbols_behind([problem.domain.goal])
        # Repairs start from the distances on the map without the opponent.
        self._can_repair = not (searcher.chosen or self._goal_moves) and (not place or place.type.optional)

    def reveal(self, problem: Problem, *, obstacle: bool) -> None:
        """Moves on to a map that shows more. Anything but an `obstacle` may have made some way shorter."""
        self.problem, self._direct = problem, ()
        self._world.cache_clear()
        self.around.cache_clear()
        if not obstacle:
            self._repairer = None

    def _around(self, state: State, opponent: int | None) -> Route:
        """The best route if the opponent stays where it is."""
        world = self._world(opponent)
        route = self._repaired(world, state, lasting=opponent in (None, NONE))
        route = route or route_of(world, state, self._searcher.solve(world, state).moves or [])
        self._latest = route or self._latest
        return route

    def _repaired(self, world: Problem, state: State, *, lasting: bool) -> Route:
        if not (self._can_repair and self._latest):
            return ()
        cells = world.rows * world.columns
        if self._repairer is None:
            distances = goal_distances(self._world(NONE), state, _STATES_PER_CELL * cells)
            if distances is None:
                self._can_repair = False
                return ()
            self._repairer = AdaptiveAStar(distances)
        budget = _LEAST_EXPANSIONS + len(self._latest) + cells // _CELLS_PER_EXPANSION
        route = self._repairer.route(world, state, self._latest, budget, learn=lasting)
        if lasting and not route:
            self._repairer = None  # Its distances are too far out of date.
        return route

    def direct(self, state: State, opponent: int | None) -> Route:
        """The best route if the opponent gets out of the way."""
        place = self.problem.domain.game.opponent
        if place and opponent is not None:
            if self._goal_moves:
                return self.around(state, opponent)
            if place.type.optional or state.here != NONE:
                opponent = NONE if place.type.optional else state.here
        self._direct = rest_of(self._direct, state) or self.around(state, opponent)
        return self._direct

    def is_clear(self, route: Route, opponent: int | None) -> bool:
        """Whether the moves go as planned with the opponent on that cell."""
        if opponent is None or not route:
            return bool(route)
        labels = (step.label for step in route)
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
