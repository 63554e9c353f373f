"""What the two environments share: the episode, its rewards and masks, the oracle, and rendering."""

from collections.abc import Mapping
from math import ceil
from operator import index
from typing import Any, TypeVar

import gymnasium
import numpy as np
from numpy.typing import NDArray

from planner.gym.oracle import DEAD_END, Advice
from planner.gym.simulator import LevelSimulator
from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.model.problem import Problem
from planner.model.state import State

_RENDER_MODES = ("rgb_array", "ansi")
_CELL, _LONGEST_SIDE = 52, 780  # In pixels, at most.
_Observation = TypeVar("_Observation")


class SimulatedEnv(gymnasium.Env[_Observation, np.int64 | int]):
    """A reward is minus the move's cost.

    A move that does not apply changes nothing and costs `illegal_cost`. One that loses ends the episode and
    costs `lose_cost`.
    """

    metadata = {"render_modes": list(_RENDER_MODES), "render_fps": 4}  # noqa: RUF012
    _actions: int
    _limit: int | None = None  # On an episode's turns.
    _loses_when_stuck = False
    _largest: tuple[int, int] | None = None  # The rows and columns of a picture, if levels differ in size.

    def __init__(self, render_mode: str | None, illegal_cost: float, lose_cost: float) -> None:
        if render_mode not in (None, *_RENDER_MODES):
            hint = did_you_mean(str(render_mode), _RENDER_MODES, f"use {listed(_RENDER_MODES)}")
            raise InputError(f"there is no render mode called `{render_mode}`", hint=hint)
        self.render_mode = render_mode
        self._illegal_cost, self._lose_cost = float(illegal_cost), float(lose_cost)

    @property
    def problem(self) -> Problem:
        """The present level."""
        return self._simulator.problem

    @property
    def state(self) -> State:
        return self._simulator.truth.state

    def step(self, action: np.int64 | int) -> tuple[_Observation, float, bool, bool, dict[str, Any]]:
        try:
            number = index(action)
        except TypeError:
            number = -1
        if not 0 <= number < self._actions:
            raise InputError(f"{action!r} is not an action", hint=f"actions are 0 to {self._actions - 1}")
        simulator, mask = self._simulator, np.zeros(self._actions, np.int8)
        units, refusal, won = simulator.play(number)
        cost, reason = self._illegal_cost if units is None else units / self._unit, ""
        if refusal:
            reason = refusal.reason
            if refusal.lost:
                self._lost, cost = True, self._lose_cost
        if self._lost:
            won = False
        else:
            can_go_on = simulator.apparent.machine.mark_applicable(mask) or won or simulator.can_change_alone
            if not can_go_on and self._loses_when_stuck:
                self._lost, cost, reason = True, self._lose_cost, "no move applies"
        self._turns += 1
        over = won or self._lost
        info = {"action_mask": mask, "is_success": won, "reason": reason}
        return self._observation(), -cost, over, self._turns == self._limit and not over, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions apply now, on the map as it appears."""
        return self._mask().astype(np.bool_)

    def oracle(self, *, time_limit: float | None = None, memory_limit: float | None = None) -> Advice:
        """Solves the true map from the current state, unless that lies on a plan found before.

        Raises `TimeoutError` or `MemoryError` if a limit ends the search before the answer is proved.
        """
        return DEAD_END if self._lost else self._simulator.advise(time_limit, memory_limit)

    def render(self) -> Any:
        problem = self._simulator.truth.problem
        if self.render_mode == "ansi":
            from planner.render.terminal import TerminalMap

            return "".join(f"{line.plain.rstrip()}\n" for line in TerminalMap(problem).lines(self.state))
        return _picture(problem, self.state, self._largest) if self.render_mode else None

    def _begin(self, simulator: LevelSimulator, state: State, seed: int = 0) -> None:
        if state is not simulator.problem.initial:
            simulator.problem.require_own(state)
        simulator.reset(state, seed)
        self._simulator, self._unit = simulator, simulator.problem.domain.cost_unit
        self._lost, self._turns = False, 0

    def _mask(self) -> NDArray[np.int8]:
        """In the type that `Discrete.sample` takes."""
        mask = np.zeros(self._actions, np.int8)
        if not self._lost:
            self._simulator.apparent.machine.mark_applicable(mask)
        return mask

    def _observation(self) -> _Observation:
        raise NotImplementedError


def check_options(options: Mapping[str, Any] | None, known: list[str], taker: str) -> Mapping[str, Any]:
    for name in options or ():
        if name not in known:
            hint = did_you_mean(str(name), known, f"it takes {listed(known, 'and')}")
            raise InputError(f"{taker} has no option called `{name}`", hint=hint)
    return options or {}


def _picture(problem: Problem, state: State, largest: tuple[int, int] | None) -> NDArray[np.uint8]:
    from planner.render.compose import bare
    from planner.render.raster import to_image
    from planner.render.story import plan_story

    image = to_image(bare(plan_story(problem, None, state)))
    if largest:  # A window or a video has one size, so a smaller level lies in its top left corner.
        rows, columns = largest
        cell = min(_CELL, _LONGEST_SIDE // max(largest)) or _LONGEST_SIDE / max(largest)
        image = image.resize((ceil(problem.columns * cell), ceil(problem.rows * cell)))
        image = image.crop((0, 0, ceil(columns * cell), ceil(rows * cell)))
    return np.array(image)
