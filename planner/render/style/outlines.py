"""The shapes that a `style` block may name, as polygons around the origin with a radius of about 1."""

import math
from typing import TypeAlias

Point: TypeAlias = tuple[float, float]


def _spokes(count: int, *radii: float, drop: float = 0) -> tuple[Point, ...]:
    angles = [2 * math.pi * n / count for n in range(count)]
    return tuple(
        (radii[n % len(radii)] * math.sin(angle), drop - radii[n % len(radii)] * math.cos(angle))
        for n, angle in enumerate(angles)
    )


def _mirrored(*right: Point) -> tuple[Point, ...]:
    return (*right, *((-x, y) for x, y in reversed(right) if x))


def _key() -> tuple[Point, ...]:
    bow = [(-0.58 + 0.55 * math.cos(n * math.pi / 8), 0.55 * math.sin(n * math.pi / 8)) for n in range(1, 16)]
    bit = [(1.15, -0.2), (1.15, 0.62), (0.84, 0.62), (0.84, 0.2), (0.66, 0.2), (0.66, 0.5), (0.38, 0.5)]
    return (*bow, *bit, (0.38, 0.2))


def _drop() -> tuple[Point, ...]:
    angles = [math.radians(degrees) for degrees in range(-30, 211, 20)]
    return ((0, -1.15), *((0.76 * math.cos(angle), 0.3 + 0.76 * math.sin(angle)) for angle in angles))


# The round ones are drawn as true circles.
ROUND = {"circle": 1.0, "ring": 1.0, "dot": 0.35}
OUTLINES: dict[str, tuple[Point, ...]] = {
    "square": _mirrored((0.8, -0.95), (0.95, -0.8), (0.95, 0.8), (0.8, 0.95)),
    "triangle": ((0, -1.12), (1.12, 0.85), (-1.12, 0.85)),
    "diamond": _spokes(4, 1.18),
    "hexagon": _spokes(6, 1.1),
    "star": _spokes(10, 1.25, 0.6, drop=0.1),
    "house": _mirrored((0, -1.12), (1.15, -0.08), (0.85, -0.08), (0.85, 0.98)),
    "pine": _mirrored((0, -1.2), (0.68, -0.2), (0.38, -0.2), (1, 0.72), (0.18, 0.72), (0.18, 1.15)),
    "flag": ((-0.75, -1.1), (1.05, -0.45), (-0.5, 0.2), (-0.5, 1.1), (-0.75, 1.1)),
    "cross": _mirrored((0, -0.38), (0.62, -1), (1, -0.62), (0.38, 0), (1, 0.62), (0.62, 1), (0, 0.38)),
    "arrow": _mirrored((0, -1), (0.8, 0), (0.3, 0), (0.3, 0.9)),
    "key": _key(),
    "drop": _drop(),
}
SHAPES = (*ROUND, *OUTLINES)
TOO_THIN_FOR_TEXT = frozenset({"dot", "flag", "cross", "arrow", "key", "pine"})


def placed(points: tuple[Point, ...], centre: Point, radius: float, degrees: float = 0) -> list[Point]:
    """An outline scaled, turned clockwise and moved."""
    cos, sin = radius * math.cos(math.radians(degrees)), radius * math.sin(math.radians(degrees))
    return [(centre[0] + x * cos - y * sin, centre[1] + x * sin + y * cos) for x, y in points]
