"""Grows a perimeter round the goal for the most numerous kind of token. Unlike a matching, it counts the walking."""

from array import array
from collections.abc import Iterable
from itertools import combinations
from math import comb
from typing import NamedTuple, TypeAlias

from planner.containers.costs import INFINITE_COST
from planner.control.budget import Steps
from planner.invariants._symmetries import Symmetries
from planner.invariants.board_symmetries import Permutation, board_permutations
from planner.machine._variables import Layout, Variables
from planner.search.heuristics.builder import Builder
from planner.search.heuristics.tokens._deadlocks import Deadlocks
from planner.search.heuristics.tokens._token_perimeter import TokenPerimeter, TokenSearch
from planner.search.heuristics.tokens.token_task import TokenMove, TokenTask, find_deadlocks, find_token_tasks
from planner.search.schedule._orbits import LeastImage

_LEAST_TOKENS = 2
_WORK_PER_MOVE = 300

_Arrivals: TypeAlias = list[list[tuple[int, int, bytes, bytes, bytes]]]


class TokenPerimeterBuilder(Builder):
    topic = "token perimeter"
    priority = 4
    _text = ""

    def __str__(self) -> str:
        return self._text

    def steps(self) -> Steps[None]:
        kinds = filter(_fits, (yield from find_token_tasks(self.resources)))
        kind = max(kinds, key=lambda kind: kind.tokens.number, default=None)
        if kind is None:
            return
        macro_moves = yield from self.resources.macro_moves
        yield _WORK_PER_MOVE * len(kind.operators)
        backward = _Backward(kind)
        yield backward.entries(backward.group)
        search = backward.search()
        radius = -1
        while radius < INFINITE_COST and search.size < self.config.most_token_states:
            yield 0
            search.advance(self.config.token_step)
            self.states = search.size
            if search.radius > radius:
                radius, self.macro_moves = search.radius, macro_moves
                self.heuristic = TokenPerimeter(
                    search, self.task.layout, kind.mover, list(kind.cells), kind.sites
                )
                self._text = self._describe(kind, search, len(backward.symmetries) + 1)

    def _describe(self, kind: TokenTask, search: TokenSearch, images: int) -> str:
        reach = "that can reach"
        if search.radius < INFINITE_COST:
            reach = f"within {self.task.problem.cost_value(search.radius)} of"
        text = f"{search.size:,} placings of {kind.tokens.number} of {kind.name}, with all those {reach} the goal"
        return f"{text}, up to {images} rotations and reflections" if images > 1 else text


def _fits(kind: TokenTask) -> bool:
    spare = kind.tokens.number - len(kind.required)
    if (
        kind.tokens.number < _LEAST_TOKENS
        or spare < 0
        or not 0 < len(kind.live) <= kind.analysis.config.most_perimeter_sites
    ):
        return False
    return comb(len(kind.optional), spare) <= kind.analysis.config.most_token_goals


class _Symmetry(NamedTuple):
    sites: list[int]
    cells: list[int]

    def of_sites(self, sites: Iterable[int]) -> frozenset[int]:
        return frozenset(self.sites[site] for site in sites)

    def of_move(self, move: TokenMove) -> TokenMove:
        taken, placed = (self.sites[site] if site >= 0 else site for site in (move.taken, move.placed))
        empty, full = self.of_sites(move.empty), self.of_sites(move.full)
        return TokenMove(
            self.cells[move.origin], self.cells[move.target], taken, placed, empty, full, move.cost
        )


class _Backward:
    """Sets up the search. Its states have a variable for each live site, and then one for the mover."""

    def __init__(self, kind: TokenTask) -> None:
        self.kind, self.meter = kind, kind.analysis.meter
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
        self.symmetries = self._find_symmetries() if kind.analysis.config.uses("board symmetry") else []
        self.group = max(
            group
            for group in range(1, kind.analysis.config.largest_backward_deadlock + 1)
            if group == 1
            or (
                0 < comb(kind.tokens.number, group) <= kind.analysis.config.most_backward_groups
                and self.entries(group) <= kind.analysis.config.most_backward_entries
            )
        )

    def entries(self, group: int) -> int:
        return comb(self.sites, group) * self.cells

    def _find_symmetries(self) -> list[_Symmetry]:
        kind, moves, found = self.kind, set(self.kind.moves), []
        seen = [_Symmetry(list(range(self.sites)), list(range(self.cells)))]
        for variables, indices in board_permutations(kind.analysis):
            mover = {0: 0} if kind.mover is None else indices[kind.mover]
            symmetry = _Symmetry(
                [kind.live.get(variables[site], -1) for site in kind.live],
                [kind.cells.get(mover.get(value_index, -1), -1) for value_index in kind.cells],
            )
            if -1 in symmetry.sites or -1 in symmetry.cells or symmetry in seen:
                continue
            seen.append(symmetry)
            self.meter.spend(_WORK_PER_MOVE * len(moves) // 3)
            if set(map(symmetry.of_sites, self.goals)) == self.goals and all(
                symmetry.of_move(move) in moves for move in moves
            ):
                found.append(symmetry)
        return found

    def search(self) -> TokenSearch:
        starts = self._starts()
        steps: _Arrivals = [[] for _ in range(self.cells)]
        carries: _Arrivals = [[] for _ in range(self.cells)]
        self.meter.spend(_WORK_PER_MOVE * len(self.kind.moves))
        for move in self.kind.moves:
            undo = move.reversed()
            masks = (
                self._pack(undo.empty | undo.full),
                self._pack(undo.full),
                self._pack(undo.full ^ move.full),
            )
            (steps if move.taken < 0 else carries)[move.target].append((move.cost, move.origin, *masks))
        for cell, tokens in starts:  # No carry need lead to the start, but it should have an estimate.
            carries[cell].append((0, -1, self._pack(range(self.sites)), self._pack(tokens), self._pack(())))
        goals = [self._pack(goal) for goal in sorted(self.goals, key=sorted)]
        unreachable = self._unreachable({site for _, tokens in starts for site in tokens})
        return TokenSearch(self.layout, steps, carries, goals, self._canonical(), unreachable, self.meter)

    def _starts(self) -> list[tuple[int, frozenset[int]]]:
        """The start and its images, which the search cannot tell apart."""
        kind, start = self.kind, self.kind.analysis.start
        tokens = frozenset(n for n, (site, indices) in enumerate(kind.sites) if indices >> start[site] & 1)
        cell = kind.cells.get(0 if kind.mover is None else start[kind.mover])
        if cell is None:
            return []
        return [(cell, tokens), *((image.cells[cell], image.of_sites(tokens)) for image in self.symmetries)]

    def _unreachable(self, start: set[int]) -> Deadlocks:
        undone = (move.reversed() for move in self.kind.moves)
        return find_deadlocks(self.group, self.sites, start, list(range(self.cells)), undone, self.meter)

    def _canonical(self) -> Symmetries:
        permutations = [
            Permutation([*sites, self.sites], [*[{0: 0, 1: 1}] * self.sites, dict(enumerate(cells))])
            for sites, cells in self.symmetries
        ]
        return (
            LeastImage(self.layout, permutations, Symmetries(), self.meter) if permutations else Symmetries()
        )

    def _pack(self, sites: Iterable[int]) -> bytes:
        indices = [0] * self.layout.count
        for site in sites:
            indices[site] = 1
        return self.layout.pack(indices)
