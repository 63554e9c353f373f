"""`planner/Levels-v0`: a new level at each reset, shown as planes."""

from collections import OrderedDict
from collections.abc import Iterable
from math import prod
from operator import index
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from planner.gym.actions import ActionNumbers
from planner.gym.conventions import METADATA, check_options, check_render_mode, no_action, rendered
from planner.gym.oracle import DEAD_END, Advice
from planner.gym.simulator import LevelSimulator, Setting, simulator_for
from planner.gym.sources import Path, open_source, whole
from planner.language.diagnostics import InputError
from planner.language.domain import Domain
from planner.model.problem import Problem
from planner.model.state import State
from planner.play.game import Game
from planner.play.opponents import make_opponent

_CELLS_KEPT = 320_000  # In levels that stay compiled: 5,000 of 8 by 8.
_SMALLEST = 64  # A level with fewer cells takes as much memory.
_STUCK = "no move applies"

Planes = NDArray[np.float32]


class LevelsEnv(gymnasium.Env[Planes, np.int64 | int]):
    """Levels come from the generator, given `domain`, `rows` and `cols`, or from the files in `levels`.

    A reward is minus the move's cost. A move that does not apply changes nothing and costs `illegal_cost`. One
    that loses, or after which no move applies, ends the episode and costs `lose_cost`.
    """

    metadata = METADATA

    def __init__(
        self,
        domain: Path | Domain | None = None,
        rows: int | None = None,
        cols: int | None = None,
        *,
        levels: Path | Iterable[Path] | None = None,
        pool: int | None = None,
        view: bool = False,
        opponent: Path = "still",
        render_mode: str | None = None,
        illegal_cost: float = 1.0,
        lose_cost: float = 1000.0,
        **keywords: Any,
    ) -> None:
        self.render_mode = check_render_mode(render_mode)
        if not isinstance(view, bool | np.bool_):
            raise InputError(
                "`view` must be True or False", hint="the rules' `game` block says how far it reaches"
            )
        if opponent != "still" and not view:
            raise InputError("an opponent moves only in a game", hint="add `view=True`")
        self._source = source = open_source(domain, rows, cols, levels, pool, keywords)
        self._illegal_cost, self._lose_cost = float(illegal_cost), float(lose_cost)
        samples = list(source.samples())
        self._limit = Game(samples[0]).limit if view else None
        make_opponent(samples[0], str(opponent))  # For its errors.
        actions = ActionNumbers(source.domain, source.shape, samples, view)
        self._setting = Setting(actions, source.shape, view, str(opponent), {})
        self._kept: OrderedDict[int, LevelSimulator] = OrderedDict()
        is_endless = levels is None and pool is None
        self._room = 1 if is_endless else 1 + _CELLS_KEPT // max(_SMALLEST, prod(source.shape))
        self.level = source.numbers.start
        self._simulator = self._kept[self.level] = simulator_for(samples[0], self._setting)
        planes = self._simulator.picture.planes
        self.planes = tuple(plane.name for plane in planes)
        self._shape = (len(planes), *self._simulator.picture.shape)
        low = np.stack([np.full(self._shape[1:], plane.low, np.float32) for plane in planes])
        high = np.stack([np.full(self._shape[1:], plane.high, np.float32) for plane in planes])
        self.observation_space = spaces.Box(low, high, dtype=np.float32)
        self.action_space = spaces.Discrete(actions.count)
        self._actions, self._unit = actions.count, source.domain.cost_unit
        self._begin(samples[0].initial, 0)

    @property
    def problem(self) -> Problem:
        """The present level."""
        return self._simulator.problem

    @property
    def state(self) -> State:
        return self._simulator.truth.state

    @property
    def moves(self) -> tuple[str | None, ...]:
        """The label of the move that each action stands for now, or None if it stands for none."""
        labels = dict(
            zip(self._simulator.truth.machine.action_numbers(), self._simulator.labels, strict=True)
        )
        return tuple(map(labels.get, range(self._actions)))

    @property
    def is_deterministic(self) -> bool:
        """Whether nothing moves but by the actions, so that the oracle's costs are exact."""
        return self._setting.opponent == "still"

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Planes, dict[str, Any]]:
        """Draws a level, or takes `options["level"]`. `options["state"]` is a state of that or the present one."""
        super().reset(seed=seed)
        chosen, numbers = check_options(options, "level", "state"), self._source.numbers
        if "level" in chosen:
            level = whole("level", chosen["level"], 0)
        elif "state" in chosen:
            level = self.level
        elif seed is not None:
            level = numbers[seed % len(numbers)]
        else:
            level = numbers[self.np_random.integers(len(numbers))]
        simulator = self._simulator_of(level)
        if "state" in chosen:
            simulator.problem.require_own(chosen["state"])
        self.level, self._simulator = level, simulator
        chance = int(self.np_random.integers(1 << 62)) if simulator.can_change_alone else 0
        self._begin(chosen.get("state", simulator.problem.initial), chance)
        return self._observation(), {"action_mask": self._mask(), "level": level}

    def step(self, action: np.int64 | int) -> tuple[Planes, float, bool, bool, dict[str, Any]]:
        try:
            number = index(action)
        except TypeError:
            number = -1
        if not 0 <= number < self._actions:
            raise no_action(action, self._actions)
        simulator, mask = self._simulator, np.zeros(self._actions, np.int8)
        units, refusal, won = simulator.play(number)
        cost, reason = self._illegal_cost if units is None else units / self._unit, ""
        if refusal:
            reason = refusal.reason
            if refusal.lost:
                self._lost, cost = True, self._lose_cost
        if self._lost:
            won = False
        elif not (simulator.apparent.machine.mark_applicable(mask) or won or simulator.can_change_alone):
            self._lost, cost, reason = True, self._lose_cost, _STUCK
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
        return rendered(self.render_mode, self._simulator.truth.problem, self.state, self._source.shape)

    def _simulator_of(self, level: int) -> LevelSimulator:
        if level not in self._kept:
            self._kept[level] = simulator_for(self._source.problem(level), self._setting)
            if len(self._kept) > self._room:
                self._kept.popitem(last=False)
        return self._kept[level]

    def _begin(self, state: State, chance: int) -> None:
        self._simulator.reset(state, chance)
        self._lost, self._turns = False, 0

    def _mask(self) -> NDArray[np.int8]:
        """In the type that `Discrete.sample` takes."""
        mask = np.zeros(self._actions, np.int8)
        if not self._lost:
            self._simulator.apparent.machine.mark_applicable(mask)
        return mask

    def _observation(self) -> Planes:
        planes = np.zeros(self._shape, np.float32)
        self._simulator.picture.painter.paint(planes)
        return planes
