"""A chart of the states that searches take against the size of the map. Both scales are logarithmic."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import ceil, floor, log10
from statistics import median
from typing import NamedTuple

from planner.language.diagnostics import printable
from planner.render.scene import Disc, Group, Polyline, Scene, Shape, TextLabel, text_width
from planner.render.style.colours import INK, MUTED, PAPER, Colour, mix

# After Okabe and Ito, whose colours the colour-blind can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#000000", "#8a7d00")
_LEFT, _TOP, _WIDTH, _HEIGHT, _BOTTOM = 92, 52, 560, 360, 62
_TEXT = 13
_GRID = mix(PAPER, MUTED, 0.2)
_LONGEST_NAME = 48


class Measurement(NamedTuple):
    cells: int
    states: int
    gave_up: bool  # Then it would have taken more.


class _Axis:
    """Runs between round numbers: 1, 2 or 5 times a power of ten, or the powers alone over a wide range."""

    def __init__(self, values: Sequence[int], first: float, last: float) -> None:
        low, high = max(1, min(values)), max(1, max(values))
        steps = (1, 2, 5) if high < 1000 * low else (1,)
        powers = range(floor(log10(low)), ceil(log10(high)) + 2)
        ticks = [step * 10**power for power in powers for step in steps]
        start = max(tick for tick in ticks if tick <= low)
        end = min(tick for tick in ticks if tick >= high and tick > start)
        self.ticks = [tick for tick in ticks if start <= tick <= end]
        self._first, self._scale = first, (last - first) / log10(end / start)

    def at(self, value: float) -> float:
        return self._first + self._scale * log10(max(1, value) / self.ticks[0])


def states_chart(series: Mapping[str, Sequence[Measurement]]) -> Scene:
    """A dot for each map, and for each search a line through the medians of the maps of one size."""
    everything = [measurement for measurements in series.values() for measurement in measurements]
    across = _Axis([m.cells for m in everything], _LEFT, _LEFT + _WIDTH)
    up = _Axis([m.states for m in everything], _TOP + _HEIGHT, _TOP)
    colours = {name: _COLOURS[n % len(_COLOURS)] for n, name in enumerate(series)}
    shapes = list(_frame(across, up))
    for number, (name, measurements) in enumerate(series.items()):
        weight = 1 - number / len(series)  # Later lines are thinner, so that equal ones all show.
        shapes += _series(measurements, across.at, up.at, colours[name], weight)
    entries = [(printable(name)[:_LONGEST_NAME], colours[name], False) for name in series]
    if any(measurement.gave_up for measurement in everything):
        entries.append(("gave up: at least this many", MUTED, True))
    left = _LEFT + _WIDTH + 36
    for row, (name, colour, is_hollow) in enumerate(entries):
        y = _TOP + 8 + 22 * row
        shapes.append(_dot((left, y), 5, colour, is_hollow))
        shapes.append(TextLabel((left + 14, y), name, _TEXT, INK, "start"))
    width = ceil(left + 30 + max(text_width(name, _TEXT) for name, _, _ in entries))
    height = max(_TOP + _HEIGHT + _BOTTOM, _TOP + 22 * len(entries))
    return Scene(width, height, "States against map size", [Group(shapes)])


def _frame(across: _Axis, up: _Axis) -> Iterator[Shape]:
    bottom = _TOP + _HEIGHT
    for tick in across.ticks:
        yield Polyline([(across.at(tick), _TOP), (across.at(tick), bottom)], _GRID, 1)
        yield TextLabel((across.at(tick), bottom + 16), f"{tick:,}", _TEXT - 1, MUTED)
    for tick in up.ticks:
        yield Polyline([(_LEFT, up.at(tick)), (_LEFT + _WIDTH, up.at(tick))], _GRID, 1)
        yield TextLabel((_LEFT - 10, up.at(tick)), f"{tick:,}", _TEXT - 1, MUTED, "end")
    title = "States expanded or tabulated, against map size"
    yield TextLabel((_LEFT, _TOP - 28), title, _TEXT + 3, INK, "start", bold=True)
    caption = "cells of the map (both scales are logarithmic)"
    yield TextLabel((_LEFT + _WIDTH / 2, bottom + 40), caption, _TEXT, INK)


def _series(
    measurements: Sequence[Measurement],
    x: Callable[[float], float],
    y: Callable[[float], float],
    colour: Colour,
    weight: float,
) -> Iterator[Shape]:
    by_size = defaultdict(list)
    for measurement in sorted(measurements):
        by_size[measurement.cells].append(measurement.states)
    if len(by_size) > 1:
        points = [(x(cells), y(median(states))) for cells, states in by_size.items()]
        yield Polyline(points, colour, 1 + 2.5 * weight)
    for cells, states, gave_up in measurements:
        yield _dot((x(cells), y(states)), 2.2 + 3 * weight, colour, gave_up)


def _dot(centre: tuple[float, float], radius: float, colour: Colour, is_hollow: bool) -> Disc:
    return Disc(centre, radius, PAPER, colour, 1.5) if is_hollow else Disc(centre, radius, colour)
