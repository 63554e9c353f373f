"""A Gymnasium environment for any problem, with an oracle that knows the best move."""

from __future__ import annotations

import math
import os
from typing import Any, NamedTuple, cast

try:
    import gymnasium
    import numpy as np
    from gymnasium import spaces
    from numpy.typing import NDArray
except ImportError as error:
    raise ImportError('`planner.gym` needs Gymnasium: run `pip install ".[gym]"` in the clone') from error

from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.language.tree import NONE, Type, Variable
from planner.loading import load
from planner.model.problem import Problem
from planner.model.state import State
from planner.model.turns import Turn, take_turn
from planner.render.story import plan_story
from planner.search import solve

__all__ = ["Advice", "PlannerEnv"]

ENV_ID = "planner/Grid-v0"
_MOST_REMEMBERED = 200_000  # States that the oracle keeps answers for.
_RENDER_MODES = ("rgb_array", "ansi")

Observation = dict[str, NDArray[Any]]


class Advice(NamedTuple):
    """An optimal move, and the least cost from here to the goal.

    There is no move at the goal, where the cost is 0, nor at a dead end, where it is infinite.
    """

    action: int | None
    move: str | None
    cost_to_go: float


class PlannerEnv(gymnasium.Env[Observation, np.int64 | int]):
    """An action is a position in `moves`, and its reward is minus its cost.

    A move that does not apply changes nothing and costs `illegal_cost`. One that loses ends the episode and
    costs `lose_cost`.
    """

    metadata = {"render_modes": list(_RENDER_MODES), "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        problem: Problem | str | os.PathLike[str],
        render_mode: str | None = None,
        *,
        illegal_cost: float = 1.0,
        lose_cost: float = 1000.0,
    ) -> None:
        if render_mode not in (None, *_RENDER_MODES):
            hint = did_you_mean(str(render_mode), _RENDER_MODES, f"use {listed(_RENDER_MODES)}")
            raise InputError(f"there is no render mode called `{render_mode}`", hint=hint)
        self.problem = problem = problem if isinstance(problem, Problem) else load(problem)
        self.render_mode = render_mode
        self.moves = tuple(problem.domain.moves)
        self.state = problem.initial
        self._illegal_cost, self._lose_cost = illegal_cost, lose_cost
        self._lost = False
        self._advice: dict[State, Advice] = {}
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
        state = (options or {}).get("state", self.problem.initial)
        self.problem.require_own(state)
        self.state, self._lost = state, False
        return self._observation(), {"action_mask": self._mask()}

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise InputError(f"{action!r} is not an action", hint=f"actions are 0 to {len(self.moves) - 1}")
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
            return Advice(None, None, math.inf)
        if self.state not in self._advice:
            result = solve(self.problem, start=self.state, time_limit=time_limit, memory_limit=memory_limit)
            if result.status == "gave-up":
                failure = MemoryError if result.limit == "memory" else TimeoutError
                raise failure(f"the oracle gave up at the {result.limit} limit")
            if len(self._advice) > _MOST_REMEMBERED:
                self._advice.clear()
            self._remember(result.moves)
        return self._advice[self.state]

    def render(self) -> Any:
        story = plan_story(self.problem, None, self.state)
        if self.render_mode == "rgb_array":
            from planner.render.compose import bare
            from planner.render.raster import to_image

            return np.array(to_image(bare(story)))
        if self.render_mode == "ansi":
            from planner.render.terminal import TerminalMap

            return "".join(f"{line.plain.rstrip()}\n" for line in TerminalMap(self.problem).lines(self.state))
        return None

    def _remember(self, moves: list[str] | None) -> None:
        """Every tail of an optimal plan is optimal too."""
        if moves is None:
            self._advice[self.state] = Advice(None, None, math.inf)
            return
        frames = plan_story(self.problem, moves, self.state).frames
        # Answers are overwritten, not merged: with free moves, two plans mixed could go round in a circle.
        for frame, move in zip(frames, [*moves, None], strict=True):
            cost = float(self.problem.cost_value(frames[-1].cost - frame.cost))
            self._advice[frame.state] = Advice(None if move is None else self.moves.index(move), move, cost)

    def _applied(self) -> list[Turn]:
        if self._outcomes is None or self._outcomes[0] is not self.state:
            self._outcomes = self.state, [take_turn(self.problem, self.state, m) for m in self.moves]
        return self._outcomes[1]

    def _mask(self) -> NDArray[np.int8]:
        """In the type that `Discrete.sample` takes."""
        return self.action_masks().astype(np.int8)

    def _is_observed(self, variable: Variable) -> bool:
        indices = len(self.problem.extent(variable.index)) if variable.index else 1
        return bool(indices) and (variable.changes or variable is self.problem.domain.here)

    def _observation(self) -> Observation:
        arrays = {variable: array.copy() for variable, array in self._start.items()}
        for variable, value in zip(self.problem.domain.scalars, self.state.scalars, strict=True):
            if variable in arrays:
                arrays[variable][:] = self._encoded(value, variable.type)
        for (variable, key), value in self.state.changes.items():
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
        array = np.array(problem.table(variable), np.int64)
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


gymnasium.register(ENV_ID, entry_point="planner.gym:PlannerEnv")
