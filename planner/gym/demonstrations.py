"""Writes optimal episodes as a Minari data set."""

import shutil
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from planner.gym.environment import SimulatedEnv
from planner.gym.levels import LevelsEnv
from planner.gym.minigrid import MiniGridOracle
from planner.gym.oracle import Advice
from planner.gym.wrappers import unknown_wrappers
from planner.language.diagnostics import InputError
from planner.maps.values import require_whole

_Env = gymnasium.Env[Any, Any]
_STEP_FIELDS = ("actions", "rewards", "terminations", "truncations")
_MOST_PASSED_OVER = 100  # Levels in a row that cannot be won.
_LONGEST_TEXT = 1000
_CHARACTERS = "".join(map(chr, range(ord(" "), ord("~") + 1)))


def write_demonstrations(
    env: gymnasium.Env[Any, Any],
    dataset_id: str,
    episodes: int,
    *,
    seed: int = 0,
    time_limit: float | None = None,
    force: bool = False,
    **metadata: Any,
) -> Any:
    """Plays `episodes` optimal episodes, from the seeds `seed`, `seed + 1` and so on, and returns the data set.

    `env` is one of the planner's or of MiniGrid's, with any wrappers that keep its actions. A level that cannot
    be won, or is won before a move, is passed over. `metadata` goes to `minari.create_dataset_from_buffers`.
    Only `force` replaces a data set of that name.
    """
    try:
        import minari
        from minari.data_collector import EpisodeBuffer
        from minari.dataset.minari_dataset import parse_dataset_id
        from minari.storage import get_dataset_path
    except ImportError as error:
        raise ImportError('demonstrations need Minari: run `pip install ".[minari]"` in the clone') from error
    try:
        parse_dataset_id(dataset_id)
    except (ValueError, TypeError):
        hint = "write it as NAME-v0 or GROUP/NAME-v0"
        raise InputError(f"`{dataset_id}` is not the name of a Minari data set", hint=hint) from None
    folder = get_dataset_path(dataset_id)
    if not force:
        _require_new(dataset_id, folder)
    played = _episodes(
        env, time_limit, require_whole("episodes", episodes, 1), require_whole("seed", seed, 0)
    )
    buffers = [EpisodeBuffer(**episode) for episode in played]
    described = {"algorithm_name": "optimal planner", "description": "Optimal episodes, with the cost to go"}
    if force:
        shutil.rmtree(folder, ignore_errors=True)
    _require_new(dataset_id, folder)  # Again, since playing may take long.
    with warnings.catch_warnings(), ExitStack() as on_failure:
        on_failure.callback(shutil.rmtree, folder, ignore_errors=True)
        warnings.filterwarnings("ignore", r"`\w+` is set to None|env_spec is None")
        dataset = minari.create_dataset_from_buffers(
            dataset_id,
            buffers,
            env=env if _can_be_stored(env) else None,
            action_space=env.action_space,
            observation_space=_storable(env.observation_space),
            **{**described, "jpeg_encoding": False, **metadata},
        )
        on_failure.pop_all()
    return dataset


def _require_new(dataset_id: str, folder: Path) -> None:
    if folder.exists():
        hint = "choose another name, or replace it with `force=True`"
        raise InputError(f"the data set `{dataset_id}` exists already", hint=hint, file=str(folder))


def _episodes(env: _Env, time_limit: float | None, count: int, seed: int) -> Iterator[dict[str, Any]]:
    unknown_wrappers(env)  # For its error. `_faithful_step` watches the wrappers that it does not know.
    inner = env.unwrapped
    if isinstance(inner, LevelsEnv) and not inner.is_deterministic:
        title = "no episode is proved optimal against an opponent that moves"
        raise InputError(title, hint="leave `opponent` out")
    oracle = inner.oracle if isinstance(inner, SimulatedEnv) else MiniGridOracle(inner)
    for _ in range(count):
        seeds = range(seed, seed + _MOST_PASSED_OVER)
        tried = (_episode(env, partial(oracle, time_limit=time_limit), seed) for seed in seeds)
        if (episode := next(filter(None, tried), None)) is None:
            raise InputError(
                f"none of the levels of seeds {seed} to {seeds[-1]} has a plan with a move in it"
            )
        seed = episode["seed"] + 1
        yield episode


def _episode(env: _Env, advise: Callable[[], Advice], seed: int) -> dict[str, Any] | None:
    """The fields of an `EpisodeBuffer`. There is one more observation and one more info than there are steps."""
    observation, info = env.reset(seed=seed)
    advice = advise()
    observations, infos, steps = [observation], [_noted(advice, info)], []
    while advice.action is not None:
        observation, reward, terminated, truncated, info = _faithful_step(env, advice.action)
        steps.append((advice.action, reward, terminated, truncated))
        if truncated and not terminated:
            title = f"the episode of seed {seed} is cut off after {len(steps)} steps, before its plan ends"
            raise InputError(title, hint="raise the environment's limit on steps")
        advice = Advice(None, None, 0.0) if terminated else advise()
        observations.append(observation)
        infos.append(_noted(advice, info))
    if not steps:
        return None
    fields = dict(zip(_STEP_FIELDS, map(np.array, zip(*steps, strict=True)), strict=True))
    return {"seed": seed, "observations": _stacked(observations), "infos": _stacked(infos), **fields}


def _faithful_step(env: _Env, action: int) -> tuple[Any, ...]:
    """Takes a step. Raises `InputError` unless the wrappers pass on just that action, and keep the ending."""
    inner: Any = env.unwrapped
    step, arrived = inner.step, []

    def watched(action: Any) -> Any:
        outcome = step(action)
        arrived.append((action, outcome[2]))
        return outcome

    inner.step = watched
    try:
        outcome = env.step(action)
    finally:
        del inner.step
    if arrived != [(action, outcome[2])]:
        title = "a wrapper changes what actions do, so no episode is proved optimal"
        raise InputError(title, hint="each must pass an action on once, unchanged, and keep `terminated`")
    return outcome


def _noted(advice: Advice, info: dict[str, Any]) -> dict[str, Any]:
    mask = {"action_mask": info["action_mask"]} if "action_mask" in info else {}
    return {"cost_to_go": advice.cost_to_go, **mask}


def _stacked(values: list[Any]) -> Any:
    first = values[0]
    if isinstance(first, dict):
        return {key: _stacked([value[key] for value in values]) for key in first}
    if isinstance(first, tuple):
        return tuple(_stacked(list(part)) for part in zip(*values, strict=True))
    return values if isinstance(first, str) else np.stack(values)


def _storable(space: spaces.Space[Any]) -> spaces.Space[Any]:
    """Minari cannot store MiniGrid's space of missions, which is plain text to a learner."""
    if isinstance(space, spaces.Dict):
        return spaces.Dict({key: _storable(part) for key, part in space.spaces.items()})
    is_text = space.dtype is not None and space.dtype.kind == "U" and not isinstance(space, spaces.Text)
    return spaces.Text(_LONGEST_TEXT, charset=_CHARACTERS) if is_text else space


def _can_be_stored(env: _Env) -> bool:
    """Whether Minari can note how to make the environment again. It cannot if an argument is a `Problem`."""
    try:
        return env.spec is not None and bool(env.spec.to_json())
    except (TypeError, ValueError):
        return False
