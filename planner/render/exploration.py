"""A recorded search laid out on the board and in time, and the film of it."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from planner.analysis.move_geometry import geometry_of, travel
from planner.language.tree import NONE
from planner.model.problem import Problem
from planner.render.compose import compose, shown_steps
from planner.render.scene import FOREVER, CellGrid, Group, Scene, TextLabel, Tiles
from planner.render.story import Story
from planner.search.recording import Recording

_EXPANDED, _FRONTIER, _LATEST = "\1", "\2", "\3"
_PALETTE = {_EXPANDED: "#5fd0c0", _FRONTIER: "#ffcf4d", _LATEST: "#e85fb0"}
_OPACITY = 0.72
_WIDEST_FILM = 512  # Cells. On a larger map, several share a patch of colour.


class RecordedSearch:
    """Step n is the moment after the n-th expansion. Taking the goal from the frontier is a step too."""

    def __init__(self, problem: Problem, recording: Recording) -> None:
        self.recording, nodes = recording, recording.nodes
        self._state = lru_cache(maxsize=2)(recording.state)  # Siblings follow each other, and share a parent.
        self.goal = _goal_node(recording)
        self.order = list(dict.fromkeys([*recording.expansions, *([] if self.goal is None else [self.goal])]))
        taken = {node: step for step, node in enumerate(self.order, 1)}
        self.born: list[int] = []  # The step that generated each node.
        self.closed = [taken.get(n) for n in range(len(nodes))]  # The step that took it off the frontier.
        self.cells: list[int] = []  # Where its move ended, or `NONE`.
        self.origins: list[int] = []  # Where that began.
        latest: dict[bytes, int] = {}
        for n, node in enumerate(nodes):
            step = taken.get(n if node.parent is None else node.parent, 0) if n else 0
            self.born.append(max(step, self.born[-1] if n else 0))
            if (older := latest.get(node.packed)) is not None and self.closed[older] is None:
                self.closed[older] = self.born[n]  # A cheaper way to the same state takes its place.
            latest[node.packed] = n
            origin, cell = self._hop(problem, n)
            self.origins.append(origin)
            self.cells.append(cell)

    @property
    def expanded_cells(self) -> list[int]:
        return [self.cells[node] for node in self.recording.expansions if self.cells[node] != NONE]

    def _hop(self, problem: Problem, number: int) -> tuple[int, int]:
        """The agent's, or else that of what the move moved."""
        recording = self.recording
        node = recording.nodes[number]
        if node.parent is None or node.move is None:
            return NONE, self._state(node).here
        if problem.domain.has_agent:
            return self.cells[node.parent], self._state(node).here
        before, state = self._state(recording.nodes[node.parent]), self._state(node)
        move = geometry_of(problem, before, problem.moves[node.move])
        return travel(problem, move, before, state) or (NONE, move.subject[0] if move.subject else NONE)


def _goal_node(recording: Recording) -> int | None:
    """The end of the branch that the plan follows."""
    moves, depths = recording.result.moves, dict[int | None, int]()
    if moves is None or recording.result.status != "solved":
        return None
    for n, node in enumerate(recording.nodes):
        if node.parent is None:
            depths[n] = 0
        elif (depth := depths.get(node.parent)) is not None and moves[depth : depth + 1] == [node.move]:
            depths[n] = depth + 1
    return max((n for n, depth in depths.items() if n is not None and depth == len(moves)), default=None)


class _Moment(NamedTuple):
    step: int
    expanded: Sequence[int]  # The cells since the moment before.
    frontier: Sequence[int]
    restarts: bool = False  # Iterative deepening has begun a new round.


def film(story: Story, search: RecordedSearch | Sequence[int]) -> tuple[Scene, range]:
    """A scene of the search that ends with the plan, and its steps.

    Of a search too large to record, only the cells are known.
    """
    moments = list(_moments(search) if isinstance(search, RecordedSearch) else _plain_moments(search))
    scene, last = compose(story, animated=True), len(moments)
    washes, groups = list(_washes(scene.grid, moments)), list[Group]()
    for group in scene.items:
        if group.part == "explored":
            groups, washes = groups + washes, []
        elif group.part == "caption":
            groups += _captions(group, moments, isinstance(search, RecordedSearch)) if group.still else []
        elif group.shows(0) or group.still:
            first = 0 if group.shows(0) else last
            groups.append(group._replace(first=first, last=FOREVER if group.still else last - 1))
    tracks = [[track[0]] * (last + 1) for track in scene.tracks]
    return scene._replace(items=groups, tracks=tracks), range(last + 1)


def _plain_moments(cells: Sequence[int]) -> Iterator[_Moment]:
    steps = shown_steps(len(cells))
    for before, step in pairwise([0, *steps]):
        yield _Moment(step, list(set(cells[before:step])), ())


def _moments(tree: RecordedSearch) -> Iterator[_Moment]:
    nodes, waiting, generated, before = tree.recording.nodes, list[int](), 0, 0
    for step in shown_steps(len(tree.order)):
        restarts = False
        while generated < len(nodes) and tree.born[generated] <= step:
            if generated and nodes[generated].parent is None:
                restarts, waiting, before = True, [], tree.born[generated] - 1
            waiting.append(generated)
            generated += 1
        waiting = [node for node in waiting if (tree.closed[node] or FOREVER) > step]
        expanded = [tree.cells[node] for node in tree.order[before:step]]
        yield _Moment(step, expanded, [tree.cells[node] for node in waiting], restarts)
        before = step


def _washes(grid: CellGrid, moments: Sequence[_Moment]) -> Iterator[Group]:
    is_hexagonal = grid.stagger is not None
    block = 1 if is_hexagonal else math.ceil(max(grid.rows, grid.columns) / _WIDEST_FILM)
    columns, rows = math.ceil(grid.columns / block), math.ceil(grid.rows / block)

    def paint(codes: bytearray, cells: Sequence[int], code: str) -> None:
        for row, column in (divmod(cell, grid.columns) for cell in cells if cell != NONE):
            codes[row // block * columns + column // block] = ord(code)

    def group(codes: bytearray, frame: int) -> Group:
        tiles = Tiles(
            grid.corner, grid.size * block, columns, codes.decode("latin-1"), _PALETTE, _OPACITY, is_hexagonal
        )
        return Group([tiles], frame, frame)

    done = codes = bytearray(rows * columns)
    for frame, moment in enumerate(moments):
        done = bytearray(len(done)) if moment.restarts else done
        paint(done, moment.expanded, _EXPANDED)
        codes = done[:]
        paint(codes, moment.frontier, _FRONTIER)
        shown = codes[:]
        paint(shown, moment.expanded, _LATEST)
        yield group(shown, frame)
    yield group(codes, len(moments))


def _captions(final: Group, moments: Sequence[_Moment], has_frontier: bool) -> list[Group]:
    groups = [final._replace(first=len(moments), last=FOREVER)]
    label = next(shape for shape in final.shapes if isinstance(shape, TextLabel))
    for frame, moment in enumerate(moments):
        text = f"step {moment.step:,} of {moments[-1].step:,}"
        if has_frontier:
            text += f"; {len(moment.frontier):,} on the frontier, in yellow"
        groups.append(Group([label._replace(text=text)], frame, frame))
    return groups
