"""Reads a robot's map as ROS saves it: YAML that names a picture, and says which of its greys are free."""

import math
from typing import NamedTuple

import yaml

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.maps.formats import Bitmap
from planner.maps.map import Map
from planner.maps.obstacles import lay_walls
from planner.maps.pictures import UNKNOWN, decoded, mask, with_any
from planner.maps.text import only_lines
from planner.maps.words import number_in

_DEFAULTS = {"free_thresh": "0.196", "negate": "0", "mode": "trinary"}
_TRUTH = {"0": False, "false": False, "1": True, "true": True}


class Occupancy(NamedTuple):
    image: str
    free: float  # A pixel is free if the chance that it is occupied is lower.
    negate: bool
    raw: bool  # Whether a pixel's value is that chance in percent.

    def is_wall(self, level: int) -> bool:
        chance = level / 100 if self.raw else level / 255 if self.negate else 1 - level / 255
        return chance >= self.free or level == UNKNOWN  # Some releases save a threshold that would free it.


def read_occupancy(source: Source, start: int) -> Occupancy:
    """`start` is the offset of the first key."""
    try:  # The base loader builds only text, lists and mappings.
        keys = yaml.load(only_lines(source, start).text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        span = Span(source, mark.line + 1, mark.column + 1) if mark else Span(source, 1)
        raise InputError("this is not well-formed YAML", span, getattr(error, "problem", "")) from None
    keys = _DEFAULTS | (keys if isinstance(keys, dict) else {})
    image, free, negate, mode = (keys.get(key) for key in ("image", "free_thresh", "negate", "mode"))
    threshold = number_in(free) if isinstance(free, str) else None
    for key, is_right, wanted in (
        ("image", isinstance(image, str) and image, "the path of a picture"),
        ("free_thresh", threshold is not None and 0 <= threshold <= 1, "a number from 0 to 1"),
        ("negate", isinstance(negate, str) and negate.lower() in _TRUTH, "0 or 1"),
        ("mode", mode in ("trinary", "scale", "raw"), "`trinary`, `scale` or `raw`"),
    ):
        if not is_right:
            line = source.text.count("\n", 0, source.text.find(f"{key}:") + 1) + 1
            raise InputError(f"`{key}` must be {wanted}", Span(source, line))
    return Occupancy(str(image), float(threshold or 0), _TRUTH[str(negate).lower()], mode == "raw")


def read_robot_map(domain: Domain, source: Source, picture: Bitmap, occupancy: Occupancy, size: int) -> Map:
    grey = decoded(picture, paper=UNKNOWN)[0].convert("L", (1 / 3, 1 / 3, 1 / 3, 0))
    result = Map(domain, math.ceil(grey.height / size), math.ceil(grey.width / size), Span(source, 1))
    lay_walls(result, with_any(mask(grey, occupancy.is_wall), size).tobytes())
    return result
