"""Which wrappers leave an environment's actions as they are. An oracle's advice holds only through those."""

from typing import Any

import gymnasium

from planner.language.diagnostics import InputError

# The classes of Gymnasium and MiniGrid whose `step` passes its action on once, unchanged.
_FAITHFUL = {
    *("Wrapper", "ObservationWrapper", "RewardWrapper", "TimeLimit", "Autoreset", "PassiveEnvChecker"),
    *("OrderEnforcing", "RecordEpisodeStatistics", "RenderCollection", "RecordVideo", "HumanRendering"),
    *("TimeAwareObservation", "FrameStackObservation", "NormalizeReward", "ArrayConversion"),
    *("ActionBonus", "PositionBonus"),
}


def unknown_wrappers(env: gymnasium.Env[Any, Any]) -> list[str]:
    """The names of those with a `step` from elsewhere. Raises `InputError` for one that changes actions."""
    unknown = []
    while isinstance(env, gymnasium.Wrapper):
        name, stepping, env = type(env).__name__, stepping_class(env), env.env
        if stepping.__module__.partition(".")[0] not in ("gymnasium", "minigrid"):
            unknown.append(name)
        elif stepping.__name__ not in _FAITHFUL:
            title = f"the wrapper `{name}` changes what actions do, so no advice is proved optimal"
            raise InputError(title, hint="leave it out")
    return unknown


def stepping_class(env: gymnasium.Env[Any, Any]) -> type:
    """The class that defines the `step` that an environment or a wrapper runs."""
    return next(cls for cls in type(env).__mro__ if "step" in vars(cls))
