"""`planner/Grid-v0`: one problem, with an array for each thing that changes."""

from typing import Any, cast

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from planner.gym.environment import SimulatedEnv, check_options
from planner.gym.simulator import LevelSimulator
from planner.language.diagnostics import InputError
from planner.language.tree import NONE, Variable
from planner.loading import load
from planner.machine.stepper import Numbering
from planner.model.problem import Problem
from planner.system.files import PathLike

Arrays = dict[str, NDArray[np.int64]]


class PlannerEnv(SimulatedEnv[Arrays]):
    """An action is a position in `moves`. The episode goes on even if none applies."""

    def __init__(
        self,
        problem: Problem | PathLike,
        render_mode: str | None = None,
        *,
        level: int | None = None,
        illegal_cost: float = 1.0,
        lose_cost: float = 1000.0,
    ) -> None:
        super().__init__(render_mode, illegal_cost, lose_cost)
        if isinstance(problem, Problem) and level is not None:
            raise InputError("`level` picks a level from a file", hint="give a path, or leave `level` out")
        problem = problem if isinstance(problem, Problem) else load(problem, level=level)
        self.moves = tuple(problem.moves)
        if not self.moves:
            raise InputError("the rules have no move on this map", problem.map.span)
        self._actions = len(self.moves)
        in_order = Numbering(range(self._actions), [()] * self._actions, ())
        self._begin(LevelSimulator(problem, self.moves, in_order, {}), problem.initial)
        self._observed = {_key(v): v for v in problem.domain.tables if self._is_observed(v)}
        self.action_space = spaces.Discrete(self._actions)
        parts = spaces.Dict({key: self._space(variable) for key, variable in self._observed.items()})
        self.observation_space = cast("spaces.Space[Arrays]", parts)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, dict[str, Any]]:
        """Goes back to the start, or to the `State` in `options["state"]`."""
        super().reset(seed=seed)
        chosen = check_options(options, ["state"], "`reset`")
        self._begin(self._simulator, chosen.get("state", self.problem.initial))
        return self._observation(), {"action_mask": self._mask()}

    def _is_observed(self, variable: Variable) -> bool:
        if variable is self.problem.domain.here:
            return self.problem.start != NONE
        return bool(self.problem.keys(variable)) and variable.changes and not variable.hidden

    def _observation(self) -> Arrays:
        return {key: self._array(variable) for key, variable in self._observed.items()}

    def _array(self, variable: Variable) -> NDArray[np.int64]:
        """A variable's values: a grid for a cell field, and a last axis of row and column for a cell."""
        problem = self.problem
        is_idle = variable is problem.domain.here and not problem.domain.has_agent
        array = np.array([problem.start] if is_idle else self._simulator.truth.tables[variable], np.int64)
        if variable.is_field:
            array = array.reshape(problem.rows, problem.columns)
        if variable.type.kind == "cell":
            pairs = np.where(array[..., None] == NONE, NONE, np.stack(np.divmod(array, problem.columns), -1))
            return pairs if variable.index else pairs[0]
        return array

    def _space(self, variable: Variable) -> spaces.Box:
        type, start = variable.type, self._array(variable)
        values = self.problem.extent(type)
        # Cells that are off a ragged map may hold a value outside the range.
        low = min(NONE if type.optional else values.start, int(start.min()))
        last = max(values.stop - 1, int(start.max()))
        high = divmod(last, self.problem.columns) if type.kind == "cell" else last
        # Gymnasium warns of a range that has only one value.
        highs = np.broadcast_to(np.maximum(high, low + 1), start.shape)
        return spaces.Box(low, highs.astype(np.int64), start.shape, np.int64)


def _key(variable: Variable) -> str:
    index = variable.index
    return f"{index.name}.{variable.name}" if index and index.kind == "thing" else variable.name
