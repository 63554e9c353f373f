"""An optimal oracle for MiniGrid's own environments. It reads them by their attributes, and imports none."""

from typing import Any, cast

import gymnasium

from planner.gym.minigrid.missions import mission_reader
from planner.gym.minigrid.reading import Reading, Scenery
from planner.gym.minigrid.refinement import solve_by_refinement
from planner.gym.oracle import DEAD_END, Advice, Oracle
from planner.language.diagnostics import InputError
from planner.loading import load_domain
from planner.model.problem import Problem
from planner.model.state import State

__all__ = ["MiniGridOracle"]


class MiniGridOracle:
    """Call it for `Advice` on the environment's present state. It follows the environment through resets."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        self._read_mission = mission_reader(env)
        self._env = cast(Any, env.unwrapped)
        self._domain = load_domain("minigrid")
        self._items: list[Any] = []
        self._scenery: Scenery | None = None
        self._oracle: Oracle
        if self._env.agent_pos is not None:
            self._look()  # Refuses a mission as early as it can be known.

    def __call__(self, *, time_limit: float | None = None, memory_limit: float | None = None) -> Advice:
        """Raises `TimeoutError` or `MemoryError` if a limit ends the search before the answer is proved."""
        reading = self._look()
        if reading.ending() is False:
            return DEAD_END
        move, cost = self._oracle.advise(reading.state(self._oracle.problem), time_limit, memory_limit)
        return Advice(None if move is None else list(self._domain.moves).index(move), move, cost)

    def read(self) -> tuple[Problem, State]:
        """The level as a problem of the `minigrid` rules, and the present state in it."""
        reading = self._look()
        return self._oracle.problem, reading.state(self._oracle.problem)

    def _look(self) -> Reading:
        if self._env.agent_pos is None:
            raise InputError("the environment has no level yet", hint="call its `reset` first")
        reading = Reading(self._env, self._read_mission(self._env), self._domain, self._items)
        if (scenery := reading.scenery()) != self._scenery:
            self._oracle, self._scenery = Oracle(reading.problem(), solve_by_refinement), scenery
        self._items = reading.items
        return reading
