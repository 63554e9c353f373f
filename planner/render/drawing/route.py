"""Lays a route out like a line on a transit map: where it passes the same way twice, it takes another lane.

Lengths here are in cells, and (0, 0) is the middle of the top left one.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

from planner.analysis.move_geometry import offset_between, straight_line
from planner.model.problem import Problem
from planner.render.style.outlines import Point

_LANE = 0.24
_ALL_LANES = 0.66
_CORNER = 0.3


class Hop(NamedTuple):
    """A mover goes from one cell to another. Unless it is a `jump`, it crosses those between."""

    step: int
    source: int
    target: int
    jump: bool


class Segment(NamedTuple):
    """The line drawn for one hop."""

    step: int
    points: list[Point]
    middle: Point  # Where an arrowhead fits.
    degrees: float
    before: int  # How many hops of the same straight run come before it.
    after: int
    room: float  # To the next lane.
    jump: bool


@dataclass
class _Straight:
    """Moves in a row in one direction."""

    stops: list[Point]
    steps: list[int]
    direction: Point
    jump: bool
    shift: Point = (0, 0)
    room: float = _LANE

    def lane(self, point: Point) -> Point:
        return _add(point, self.shift)


def lay_out(routes: Sequence[tuple[Sequence[Hop], Point]], columns: int) -> list[list[Segment]]:
    """Each route comes with how far its line lies from the middle of its cells. They share the lanes."""
    runs = [_runs(hops, offset, columns) for hops, offset in routes]
    _assign_lanes([run for route in runs for run in route if not run.jump])
    return [_segments(route) for route in runs]


def _segments(runs: list[_Straight]) -> list[Segment]:
    bends = [_bend(a, b) for a, b in pairwise(runs)]
    segments = []
    for n, run in enumerate(runs):
        stops = [run.lane(stop) for stop in run.stops]
        degrees = math.degrees(math.atan2(run.direction[0], -run.direction[1]))
        for k, step in enumerate(run.steps):
            after = len(run.steps) - 1 - k
            start = bends[n - 1][1] if n and not k else [stops[k]]
            end = bends[n][0] if n < len(bends) and not after else [stops[k + 1]]
            middle = _add(start[-1], _add(end[0], start[-1], -1), 0.5)
            segments.append(Segment(step, [*start, *end], middle, degrees, k, after, run.room, run.jump))
    return segments


def crossed(problem: Problem, source: int, target: int) -> tuple[range, tuple[int, int]]:
    """The cells that a move leaves or slides over, and roughly its direction. A jump crosses nothing."""
    down, across = offset_between(problem, source, target)
    line = straight_line(problem, source, target)
    reach = line[1] if line else max(abs(down), abs(across))
    offset = round(down / reach), round(across / reach)
    step = offset[0] * problem.columns + offset[1]
    straight = (offset[0] * reach, offset[1] * reach) == (down, across)
    return range(source, target, step) if straight else range(source, source + 1), offset


def _runs(hops: Sequence[Hop], offset: Point, columns: int) -> list[_Straight]:
    runs: list[_Straight] = []
    for step, source, target, jump in hops:
        if source == target:
            continue
        here, there = (_add((cell % columns, cell // columns), offset) for cell in (source, target))
        across, down = there[0] - here[0], there[1] - here[1]
        reach = max(abs(across), abs(down))
        direction = across / reach, down / reach
        if jump or not runs or runs[-1].jump or runs[-1].direction != direction:
            runs.append(_Straight([here], [], direction, jump))
        runs[-1].stops.append(there)
        runs[-1].steps.append(step)
    return runs


def _assign_lanes(runs: list[_Straight]) -> None:
    """Runs that share a stretch of one line get different lanes, centred on it. Traffic keeps right."""
    lines: dict[tuple[Point, float], list[tuple[float, float, int]]] = defaultdict(list)
    for n, run in enumerate(runs):
        x, y = axis = max(run.direction, (-run.direction[0], -run.direction[1]))
        low, high = sorted(stop[0] * x + stop[1] * y for stop in (run.stops[0], run.stops[-1]))
        lines[axis, run.stops[0][0] * y - run.stops[0][1] * x].append((low, high, n))
    for (axis, _), stretches in lines.items():
        taken: list[tuple[float, int]] = []  # A heap of where each lane is free again.
        lanes: list[list[_Straight]] = []
        furthest = -math.inf
        for low, high, n in sorted(stretches):
            if low > furthest:
                _spread(lanes, axis)
                taken, lanes = [], []
            # Runs that only touch get different lanes too, or they would look like one.
            lane = heappop(taken)[1] if taken and taken[0][0] < low else len(lanes)
            if lane == len(lanes):
                lanes.append([])
            heappush(taken, (high, lane))
            lanes[lane].append(runs[n])
            furthest = max(furthest, high)
        _spread(lanes, axis)


def _spread(lanes: list[list[_Straight]], axis: Point) -> None:
    gap = min(_LANE, _ALL_LANES / max(1, len(lanes) - 1)) / math.hypot(*axis)
    for lane, runs in enumerate(sorted(lanes, key=lambda runs: runs[0].direction == axis)):
        offset = (lane - (len(lanes) - 1) / 2) * gap
        for run in runs:
            run.shift, run.room = (-axis[1] * offset, axis[0] * offset), gap * math.hypot(*axis)


def _bend(before: _Straight, after: _Straight) -> tuple[list[Point], list[Point]]:
    """The curve from one run into the next, in two halves."""
    end, start = before.lane(before.stops[-1]), after.lane(after.stops[0])
    (ax, ay), (bx, by) = into, out = _unit(before.direction), _unit(after.direction)
    if before.jump or after.jump:
        meeting = start if before.jump else end
        return [meeting], [meeting]
    if abs(cross := ax * by - ay * bx) < 1e-9:  # It turns back.
        out_and_back = ((end, -0.08), (end, 0.1), (start, 0.1), (start, -0.08))
        controls = [_add(point, into, ahead) for point, ahead in out_and_back]
    else:
        ahead = ((start[0] - end[0]) * by - (start[1] - end[1]) * bx) / cross
        corner = _add(end, into, ahead)
        neighbours = before.lane(before.stops[-2]), after.lane(after.stops[1])
        radius = min(_CORNER, 0.3 * min(math.dist(corner, stop) for stop in neighbours))
        controls = [_add(corner, into, -radius), corner, _add(corner, out, radius)]
    curve = [bezier(controls, n / 6) for n in range(7)]
    return curve[:4], curve[3:]


def bezier(points: list[Point], share: float) -> Point:
    while len(points) > 1:
        points = [_add(a, _add(b, a, -1), share) for a, b in pairwise(points)]
    return points[0]


def _add(point: Point, vector: Point, times: float = 1) -> Point:
    return point[0] + vector[0] * times, point[1] + vector[1] * times


def _unit(vector: Point) -> Point:
    length = math.hypot(*vector)
    return vector[0] / length, vector[1] / length
