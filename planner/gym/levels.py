"""`planner/Levels-v0`: a new level at each reset, shown as planes."""

from collections.abc import Iterable
from math import prod
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from planner.gym.actions import ActionNumbers
from planner.gym.environment import SimulatedEnv, check_options
from planner.gym.planes import Picture
from planner.gym.simulator import GameSimulator, LevelSimulator, Refusals
from planner.gym.sources import GeneratedLevels, StoredLevels
from planner.language.diagnostics import InputError
from planner.language.domain import Domain
from planner.maps.values import require_whole
from planner.model.problem import Problem
from planner.play.game import Game
from planner.play.opponents import make_opponent
from planner.system.files import PathLike

_CELLS_KEPT = 320_000  # In levels that stay compiled: 5,000 of 8 by 8.
_SMALLEST = 64  # A level with fewer cells takes as much memory.

Planes = NDArray[np.float32]


class LevelsEnv(SimulatedEnv[Planes]):
    """Levels come from the generator, given `domain`, `rows` and `cols`, or from the files in `levels`."""

    _loses_when_stuck = True

    def __init__(
        self,
        domain: PathLike | Domain | None = None,
        rows: int | None = None,
        cols: int | None = None,
        *,
        levels: PathLike | Iterable[PathLike] | None = None,
        pool: int | None = None,
        view: bool = False,
        opponent: PathLike = "still",
        render_mode: str | None = None,
        illegal_cost: float = 1.0,
        lose_cost: float = 1000.0,
        **keywords: Any,
    ) -> None:
        super().__init__(render_mode, illegal_cost, lose_cost)
        if not isinstance(view, bool | np.bool_):
            hint = "the rules' `game` block says how far it reaches"
            raise InputError("`view` must be True or False", hint=hint)
        if opponent != "still" and not view:
            raise InputError("an opponent moves only in a game", hint="add `view=True`")
        if levels is None:
            source: GeneratedLevels | StoredLevels = GeneratedLevels(domain, rows, cols, pool, keywords)
        elif pool is None:
            source = StoredLevels(levels, domain, rows, cols, keywords)
        else:
            raise InputError("`pool` is for generated levels", hint="leave it out, or leave out `levels`")
        self._source, first = source, source.samples[0]
        self._view, self._opponent, self._largest = view, str(opponent), source.shape
        self.is_deterministic = opponent == "still"  # Then the oracle's costs are exact.
        self._limit = Game(first).limit if view else None
        make_opponent(first, self._opponent)  # For its errors.
        self._numbers = ActionNumbers(first.domain, source.shape, source.samples, view)
        self._actions, self.level = self._numbers.count, source.numbers.start
        self._refusals: Refusals = {}
        self._kept = {self.level: self._compiled(first)}
        is_endless = levels is None and pool is None
        self._room = 1 if is_endless else 1 + _CELLS_KEPT // max(_SMALLEST, prod(source.shape))
        simulator, self._picture = self._kept[self.level]
        self._begin(simulator, first.initial)
        self.planes, lows, highs = zip(*self._picture.planes, strict=True)
        self._shape = (len(self.planes), *self._picture.shape)
        low, high = (np.full(self._shape, np.reshape(ends, (-1, 1, 1)), np.float32) for ends in (lows, highs))
        self.observation_space = spaces.Box(low, high, dtype=np.float32)
        self.action_space = spaces.Discrete(self._actions)

    @property
    def moves(self) -> tuple[str | None, ...]:
        """The label of the move that each action stands for now, or None if it stands for none."""
        numbers = self._simulator.truth.machine.action_numbers()
        labels = dict(zip(numbers, self._simulator.labels, strict=True))
        return tuple(map(labels.get, range(self._actions)))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Planes, dict[str, Any]]:
        """Draws a level, or takes `options["level"]`. `options["state"]` is a state of that or the present one."""
        super().reset(seed=seed)
        chosen, numbers = check_options(options, ["level", "state"], "`reset`"), self._source.numbers
        if "level" in chosen:
            level = require_whole("level", chosen["level"], 0)
        elif "state" in chosen:
            level = self.level
        else:
            level = numbers[self.np_random.integers(len(numbers)) if seed is None else seed % len(numbers)]
        if level not in self._kept:
            self._kept[level] = self._compiled(self._source.problem(level))
            if len(self._kept) > self._room:
                del self._kept[next(iter(self._kept))]
        simulator, picture = self._kept[level]
        opponent_seed = int(self.np_random.integers(1 << 62)) if simulator.can_change_alone else 0
        self._begin(simulator, chosen.get("state", simulator.problem.initial), opponent_seed)
        self.level, self._picture = level, picture
        return self._observation(), {"action_mask": self._mask(), "level": level}

    def _compiled(self, problem: Problem) -> tuple[LevelSimulator, Picture]:
        labels, numbering = list(self._numbers.moves_of(problem)), self._numbers.numbering(problem)
        moves = problem, labels, numbering, self._refusals
        is_game = self._view and (problem.domain.game.hidden or not self.is_deterministic)
        simulator = GameSimulator(*moves, self._opponent) if is_game else LevelSimulator(*moves)
        seen = simulator.apparent
        return simulator, Picture(seen.problem, seen.tables, self._source.shape, self._view)

    def _observation(self) -> Planes:
        planes = np.zeros(self._shape, np.float32)
        self._picture.painter.paint(planes)
        return planes
