"""Sets up a perimeter over the mover and the most numerous kind of token. Unlike a matching, it counts the walking."""

from array import array
from collections.abc import Iterable
from itertools import combinations
from math import comb
from typing import NamedTuple

from planner.control.budget import Steps
from planner.grounding.operators import indices_in
from planner.invariants._symmetries import ImageTable, LeastImage, Symmetries
from planner.invariants.board_symmetries import Permutation
from planner.machine._variables import Layout, Variables
from planner.search.heuristics._perimeter import BackwardSearch
from planner.search.heuristics.resources import Resources
from planner.search.heuristics.tokens._backward_walks import Arrivals, BackwardWalks, TokenProjector
from planner.search.heuristics.tokens._deadlocks import Deadlocks, GroupMoves
from planner.search.heuristics.tokens.token_task import TokenTask, find_token_tasks

_WORK_PER_MOVE = 300


def search_over_tokens(resources: Resources) -> Steps[tuple[BackwardSearch, str] | None]:
    """The search, and what to call its states."""
    kinds = filter(_fits, (yield from find_token_tasks(resources)))
    kind = max(kinds, key=lambda kind: kind.tokens.number, default=None)
    if kind is None:
        return None
    backward = _Backward(kind, (yield from resources.board_symmetries()))
    yield _WORK_PER_MOVE * len(kind.operators) + backward.entries(backward.group)
    states = f"placings of {kind.tokens.number} of {kind.name}"
    if backward.symmetries:
        states += f" up to {len(backward.symmetries) + 1} rotations and reflections"
    return backward.search(), states


def _fits(kind: TokenTask) -> bool:
    config, spare = kind.analysis.config, kind.tokens.number - len(kind.required)
    if kind.tokens.number < 2 or spare < 0 or not 0 < len(kind.live) <= config.most_perimeter_sites:
        return False
    return comb(len(kind.optional), spare) <= config.most_token_goals


class _Symmetry(NamedTuple):
    sites: list[int]
    cells: list[int]

    def of_sites(self, sites: Iterable[int]) -> frozenset[int]:
        return frozenset(self.sites[site] for site in sites)


class _Backward:
    """Its states have a variable for each live site, and then one for the mover."""

    def __init__(self, kind: TokenTask, permutations: list[Permutation]) -> None:
        self.kind, self.meter, config = kind, kind.analysis.meter, kind.analysis.config
        self.sites, self.cells = len(kind.live), len(kind.cells)
        variables = Variables(
            [(array("q", [0] * self.sites), 0, range(2)), (array("q", [0]), 0, range(max(2, self.cells)))]
        )
        variables.add_array(0)
        variables.add_array(1)
        self.layout = Layout(variables)
        self.goals = {
            frozenset(kind.live[site] for site in (*kind.required, *others))
            for others in combinations(kind.optional, kind.tokens.number - len(kind.required))
        }
        self.symmetries = [symmetry for symmetry in map(self._restricted, permutations) if symmetry]
        self.group = (
            1  # The most tokens that are tested together for whether they can have come from the start.
        )
        for group in range(2, min(config.largest_backward_deadlock, kind.tokens.number) + 1):
            groups = comb(kind.tokens.number, group)
            if groups <= config.most_backward_groups and self.entries(group) <= config.most_backward_entries:
                self.group = group

    def entries(self, group: int) -> int:
        return comb(self.sites, group) * self.cells

    def _restricted(self, permutation: Permutation) -> _Symmetry | None:
        """A symmetry of the task, if it keeps the mover, this kind of token and its goals."""
        kind, (variables, values), tokens = self.kind, permutation, self.kind.tokens.sites
        if kind.mover is not None and variables[kind.mover] != kind.mover:
            return None
        for site, indices in tokens.items():
            if {values[site][index] for index in indices_in(indices)} != set(
                indices_in(tokens.get(variables[site], 0))
            ):
                return None
        mover = {0: 0} if kind.mover is None else values[kind.mover]
        symmetry = _Symmetry(
            [kind.live.get(variables[site], -1) for site in kind.live],
            [kind.cells.get(mover.get(index, -1), -1) for index in kind.cells],
        )
        if (
            -1 in symmetry.sites
            or -1 in symmetry.cells
            or set(map(symmetry.of_sites, self.goals)) != self.goals
        ):
            return None
        return symmetry

    def search(self) -> BackwardSearch:
        kind, starts = self.kind, self._starts()
        steps, carries = self._arrivals(starts)
        undone = GroupMoves(self.sites, range(self.cells), (move.reversed() for move in kind.moves))
        origins = {site for _, tokens in starts for site in tokens}
        unreachable = Deadlocks(self.group, undone, origins, self.meter)
        walks = BackwardWalks(self.layout, steps, carries, unreachable, self.meter)
        goals = [
            self._pack(goal, cell)
            for goal in sorted(self.goals, key=sorted)
            for cell in walks.last_cells(self._pack(goal))
        ]
        least_cost = min((move.cost for move in kind.moves if move.taken >= 0), default=0)
        projector = TokenProjector(self.layout, kind.sites, kind.cells, carries)
        return BackwardSearch(walks, projector, goals, least_cost, self._canonical())

    def _arrivals(self, starts: list[tuple[int, frozenset[int]]]) -> tuple[Arrivals, Arrivals]:
        """The steps and the carries."""
        steps: list[list[tuple[int, int, bytes, bytes, bytes]]] = [[] for _ in range(self.cells)]
        carries: list[list[tuple[int, int, bytes, bytes, bytes]]] = [[] for _ in range(self.cells)]
        self.meter.spend(_WORK_PER_MOVE * len(self.kind.moves))
        for move in self.kind.moves:
            undo = move.reversed()
            fixed, full, flipped = map(self._pack, (undo.empty | undo.full, undo.full, undo.full ^ move.full))
            arrivals = steps if move.taken < 0 else carries
            arrivals[move.target].append((move.cost, move.origin, fixed, full, flipped))
        for cell, tokens in starts:  # No carry need lead to the start, but it should have an estimate.
            carries[cell].append((0, -1, self._pack(range(self.sites)), self._pack(tokens), self._pack(())))
        return Arrivals(steps, self.layout.words), Arrivals(carries, self.layout.words)

    def _starts(self) -> list[tuple[int, frozenset[int]]]:
        """The start and its images, which the search cannot tell apart."""
        kind, start = self.kind, self.kind.analysis.start
        tokens = frozenset(n for site, n in kind.live.items() if kind.tokens.sites[site] >> start[site] & 1)
        cell = kind.cells.get(0 if kind.mover is None else start[kind.mover])
        if cell is None:
            return []
        return [(cell, tokens), *((image.cells[cell], image.of_sites(tokens)) for image in self.symmetries)]

    def _canonical(self) -> Symmetries | None:
        if not self.symmetries:
            return None
        permutations = [
            Permutation([*sites, self.sites], [*[{0: 0, 1: 1}] * self.sites, dict(enumerate(cells))])
            for sites, cells in self.symmetries
        ]
        return LeastImage(ImageTable(self.layout, permutations, self.meter), Symmetries(), self.meter)

    def _pack(self, sites: Iterable[int], cell: int = 0) -> bytes:
        indices = [0] * self.sites + [cell]
        for site in sites:
            indices[site] = 1
        return self.layout.pack(indices)
