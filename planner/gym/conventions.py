"""What the two environments have in common: rendering, and the checks of their arguments."""

from collections.abc import Mapping
from math import ceil
from typing import Any

import numpy as np

from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.model.problem import Problem
from planner.model.state import State

_RENDER_MODES = ("rgb_array", "ansi")
_CELL, _LONGEST_SIDE = 52, 780  # In pixels, at most.
METADATA = {"render_modes": list(_RENDER_MODES), "render_fps": 4}


def check_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *_RENDER_MODES):
        hint = did_you_mean(str(mode), _RENDER_MODES, f"use {listed(_RENDER_MODES)}")
        raise InputError(f"there is no render mode called `{mode}`", hint=hint)
    return mode


def check_options(options: Mapping[str, Any] | None, *known: str) -> Mapping[str, Any]:
    for name in options or ():
        if name not in known:
            hint = did_you_mean(str(name), known, f"it takes {listed(known, 'and')}")
            raise InputError(f"`reset` has no option called `{name}`", hint=hint)
    return options or {}


def no_action(action: object, count: int) -> InputError:
    return InputError(f"{action!r} is not an action", hint=f"actions are 0 to {count - 1}")


def rendered(mode: str | None, problem: Problem, state: State, shape: tuple[int, int] | None = None) -> Any:
    """A level smaller than `shape` lies in the top left corner, since a window or a video has one size."""
    if mode == "rgb_array":
        from planner.render.compose import bare
        from planner.render.raster import to_image
        from planner.render.story import plan_story

        image = to_image(bare(plan_story(problem, None, state)))
        if shape:
            rows, columns = shape
            cell = min(_CELL, _LONGEST_SIDE // max(shape)) or _LONGEST_SIDE / max(shape)
            image = image.resize((ceil(problem.columns * cell), ceil(problem.rows * cell)))
            image = image.crop((0, 0, ceil(columns * cell), ceil(rows * cell)))
        return np.array(image)
    if mode == "ansi":
        from planner.render.terminal import TerminalMap

        return "".join(f"{line.plain.rstrip()}\n" for line in TerminalMap(problem).lines(state))
    return None
