"""`planner/Grid-v0`: one problem, with an array for each thing that changes."""

from __future__ import annotations

import os
from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from planner.gym.conventions import METADATA, check_options, check_render_mode, no_action, rendered
from planner.gym.oracle import DEAD_END, Advice, Oracle
from planner.language.diagnostics import InputError
from planner.language.tree import NONE, Type, Variable
from planner.loading import load
from planner.model.problem import Problem
from planner.model.state import State
from planner.model.turns import Turn, take_turn

Observation = dict[str, NDArray[Any]]


class PlannerEnv(gymnasium.Env[Observation, np.int64 | int]):
    """An action is a position in `moves`, and its reward is minus its cost.

    A move that does not apply changes nothing and costs `illegal_cost`. One that loses ends the episode and
    costs `lose_cost`.
    """

    metadata = METADATA

    def __init__(
        self,
        problem: Problem | str | os.PathLike[str],
        render_mode: str | None = None,
        *,
        level: int | None = None,
        illegal_cost: float = 1.0,
        lose_cost: float = 1000.0,
    ) -> None:
        self.render_mode = check_render_mode(render_mode)
        if isinstance(problem, Problem) and level is not None:
            raise InputError("`level` picks a level from a file", hint="give a path, or leave `level` out")
        self.problem = problem = problem if isinstance(problem, Problem) else load(problem, level=level)
        self.moves = tuple(problem.moves)
        if not self.moves:
            raise InputError("the rules have no move on this map", problem.map.span)
        self.state = problem.initial
        self._illegal_cost, self._lose_cost = illegal_cost, lose_cost
        self._lost = False
        self._oracle = Oracle(problem)
        self._outcomes: tuple[State, list[Turn]] | None = None
        self._start = {v: self._array(v) for v in problem.domain.tables if self._is_observed(v)}
        self.action_space = spaces.Discrete(len(self.moves))
        parts = spaces.Dict({_key(variable): self._space(variable) for variable in self._start})
        self.observation_space = cast("spaces.Space[Observation]", parts)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Goes back to the start, or to the `State` in `options["state"]`."""
        super().reset(seed=seed)
        state = check_options(options, "state").get("state", self.problem.initial)
        self.problem.require_own(state)
        self.state, self._lost = state, False
        return self._observation(), {"action_mask": self._mask()}

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise no_action(action, len(self.moves))
        turn = self._applied()[int(action)]
        self.state, cost, reason = turn.state, self.problem.cost_value(turn.cost), ""
        if turn.refusal:
            cost, reason = self._lose_cost if turn.lost else self._illegal_cost, turn.refusal.reason
            self._lost |= turn.lost
        won = not self._lost and self.problem.interpreter.is_goal(self.state)
        info = {"action_mask": self._mask(), "is_success": won, "reason": reason}
        return self._observation(), -float(cost), won or self._lost, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which moves apply now."""
        return np.array([not (turn.refusal or self._lost) for turn in self._applied()])

    def oracle(self, *, time_limit: float | None = None, memory_limit: float | None = None) -> Advice:
        """Solves from the current state, unless that lies on a plan found before.

        Raises `TimeoutError` or `MemoryError` if a limit ends the search before the answer is proved.
        """
        if self._lost:
            return DEAD_END
        return self._oracle.advise(self.state, self.moves.index, time_limit, memory_limit)

    def render(self) -> Any:
        return rendered(self.render_mode, self.problem, self.state)

    def _applied(self) -> list[Turn]:
        if self._outcomes is None or self._outcomes[0] is not self.state:
            self._outcomes = self.state, [take_turn(self.problem, self.state, m) for m in self.moves]
        return self._outcomes[1]

    def _mask(self) -> NDArray[np.int8]:
        """In the type that `Discrete.sample` takes."""
        return self.action_masks().astype(np.int8)

    def _is_observed(self, variable: Variable) -> bool:
        indices = len(self.problem.extent(variable.index)) if variable.index else 1
        if variable is self.problem.domain.here:
            return self.problem.start != NONE
        return bool(indices) and variable.changes and not variable.hidden

    def _observation(self) -> Observation:
        arrays = {variable: array.copy() for variable, array in self._start.items()}
        for variable, value in zip(self.problem.domain.scalars, self.state.scalars, strict=True):
            if variable in arrays and (
                self.problem.domain.has_agent or variable is not self.problem.domain.here
            ):
                arrays[variable][:] = self._encoded(value, variable.type)
        for (variable, key), value in self.state.changes.items():
            if variable.hidden:
                continue
            assert variable.index
            rows = arrays[variable].reshape(len(keys := self.problem.extent(variable.index)), -1)
            rows[key - keys.start] = self._encoded(value, variable.type)
        return {_key(variable): array for variable, array in arrays.items()}

    def _encoded(self, value: int, type: Type) -> tuple[int, ...]:
        if type.kind != "cell":
            return (value,)
        return (NONE, NONE) if value == NONE else divmod(value, self.problem.columns)

    def _array(self, variable: Variable) -> NDArray[np.int64]:
        """A variable's start values: a grid for a cell field, and a last axis of row and column for a cell."""
        problem, index = self.problem, variable.index
        array = np.array(
            [problem.start] if variable is problem.domain.here else problem.table(variable), np.int64
        )
        if index and index.kind == "cell":
            array = array.reshape(problem.rows, problem.columns)
        if variable.type.kind == "cell":
            pairs = np.where(array[..., None] == NONE, NONE, np.stack(np.divmod(array, problem.columns), -1))
            return pairs if index else pairs[0]
        return array

    def _space(self, variable: Variable) -> spaces.Box:
        type, start = variable.type, self._start[variable]
        values = self.problem.extent(type)
        # Cells that are off a ragged map may hold a value outside the range.
        low = min(NONE if type.optional else values.start, int(start.min()))
        high = self._encoded(max(values.stop - 1, int(start.max())), type)
        # Gymnasium warns of a range that has only one value.
        highs = np.broadcast_to(np.maximum(high, low + 1), start.shape)
        return spaces.Box(low, highs.astype(np.int64), start.shape, np.int64)


def _key(variable: Variable) -> str:
    index = variable.index
    return f"{index.name}.{variable.name}" if index and index.kind == "thing" else variable.name
