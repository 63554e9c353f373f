"""What each of MiniGrid's environments asks for, in the terms of the `minigrid` rules.

An environment's mission is decided by its `step` method, so the class that defines that method names it.
"""

import os
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import gymnasium

from planner.gym.wrappers import stepping_class, unknown_wrappers
from planner.language.diagnostics import InputError

Position: TypeAlias = tuple[int, int]  # MiniGrid's x and y.
_COVERED = "the oracle covers missions to reach a cell, open a door or pick something up"


class Mission(NamedTuple):
    name: str = "reach_exit"
    targets: tuple[Any, ...] = ()  # MiniGrid's objects: the items that are wanted, or the doors to open.
    marks: tuple[Position, ...] = ()
    strict: bool = False
    earlier_door: Any = None
    grounds: tuple[tuple[Position, str], ...] = ()  # Cells that act as other ground than they show.
    fixed_items: bool = False  # Nothing can be picked up.


def position(pair: Any) -> Position:
    return int(pair[0]), int(pair[1])


def _reach(env: Any) -> Mission:
    if not any(thing and thing.type == "goal" for thing in env.grid.grid):
        raise refusal(env, "it has no goal")
    return Mission()


def _remember(env: Any) -> Mission:
    ends = (position(env.success_pos), "exit"), (position(env.failure_pos), "lava")
    return Mission(grounds=ends, fixed_items=True)


def _described(env: Any, colour: str) -> tuple[Any, ...]:
    """The items of the target's type and this colour, wherever they are now."""
    things = (thing for thing in (*env.grid.grid, env.carrying) if thing)
    return tuple(thing for thing in things if (thing.type, thing.color) == (env.targetType, colour))


def _follow_instruction(env: Any) -> Mission:
    instruction = env.instrs
    if os.environ.get("BABYAI_DONE_ACTIONS"):
        raise refusal(env, "BABYAI_DONE_ACTIONS is set")
    match type(instruction).__name__:
        case "GoToInstr":
            return Mission("face_mark", marks=tuple(map(position, instruction.desc.obj_poss)))
        case "OpenInstr":
            return Mission("open_door", tuple(instruction.desc.obj_set), strict=instruction.strict)
        case "PickupInstr":
            return Mission("fetch_item", tuple(instruction.desc.obj_set), strict=instruction.strict)
    raise refusal(env, f'its mission is "{env.mission}"')


_FETCHING_ONE = ("BlockedUnlockPickupEnv", "KeyCorridorEnv", "ObstructedMazeEnv", "UnlockPickupEnv")
_READERS: dict[str, Callable[[Any], Mission]] = {
    "MiniGridEnv": _reach,
    "MemoryEnv": _remember,
    "FetchEnv": lambda env: Mission("fetch_item", _described(env, env.targetColor), strict=True),
    **dict.fromkeys(_FETCHING_ONE, lambda env: Mission("fetch_item", (env.obj,))),
    "UnlockEnv": lambda env: Mission("open_door", (env.door,)),
    "RedBlueDoorEnv": lambda env: Mission("open_door", (env.blue_door,), earlier_door=env.red_door),
    "GoToDoorEnv": lambda env: Mission("stand_beside", marks=(position(env.target_pos),)),
    "GoToObjectEnv": lambda env: Mission("stand_beside", _described(env, env.target_color)),
    "RoomGridLevel": _follow_instruction,
}
_WHY_NOT = {
    "DynamicObstaclesEnv": "its obstacles move at random",
    "PutNearEnv": "its mission is to put one thing near another",
    "PlaygroundEnv": "it has no goal",
}


def mission_reader(env: gymnasium.Env[Any, Any]) -> Callable[[Any], Mission]:
    """The function that reads the mission of the unwrapped environment, once that has been reset."""
    classes = type(env.unwrapped).__mro__
    ours = {cls: cls.__name__ for cls in classes if cls.__module__.partition(".")[0] == "minigrid"}
    if "MiniGridEnv" not in ours.values():
        raise refusal(env, "it is not a MiniGrid environment")
    for name in _WHY_NOT.keys() & ours.values():
        raise refusal(env, _WHY_NOT[name])
    if unknown := unknown_wrappers(env):
        title = f"the wrapper `{unknown[0]}` has a `step` of its own, which may change what actions do"
        hint = "if it passes each action on once, unchanged, give the oracle `env.unwrapped`"
        raise InputError(title, hint=hint)
    stepping = stepping_class(env.unwrapped)
    if ours.get(stepping) not in _READERS:
        raise refusal(env, f"`{stepping.__name__}` has a `step` of its own")
    return _READERS[stepping.__name__]


def refusal(env: gymnasium.Env[Any, Any], reason: str) -> InputError:
    spec = env.unwrapped.spec
    name = spec.id if spec else type(env.unwrapped).__name__
    return InputError(f"there is no oracle for `{name}`: {reason}", hint=_COVERED)
