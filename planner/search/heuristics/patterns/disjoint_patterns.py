"""Disjoint pattern databases (Korf and Felner 2002), for pebbles that get in each other's way.

The patterns do not depend on the start, so the levels of a batch can share the tables.
"""

from math import perm, prod
from typing import TypeAlias

from planner.control.budget import Steps
from planner.grounding.operators import indices_in
from planner.invariants.board_symmetries import cell_permutations
from planner.search.heuristics._heuristic import Unsolvable
from planner.search.heuristics.builder import Builder
from planner.search.heuristics.patterns._pebble_tables import PebbleSums, PebbleTable
from planner.search.heuristics.patterns.pebbles import PebblePuzzle, PebbleView, find_pebbles
from planner.search.sharing import shared

Pattern: TypeAlias = tuple[int, ...]
Symmetry: TypeAlias = tuple[list[int], list[int]]  # What each pebble becomes, and each cell.

_ENTRIES_PER_WORK = 64  # In clearing a table.


class DisjointPatternBuilder(Builder):
    """Splits the pebbles into ever larger groups of neighbours."""

    topic = "disjoint patterns"
    counts_goals = True

    def steps(self) -> Steps[None]:
        view = yield from find_pebbles(self.resources)
        if view is None:
            return
        puzzle, start = view.puzzle, view.cells_in(self.analysis.start)
        if self.config.uses("parity") and puzzle.has_wrong_parity(start, self.meter):
            self.heuristic = Unsolvable()
            self.description = "the pieces' order and the blank's way home differ in parity"
            return
        tables: dict[Pattern, PebbleTable]
        tables, self.is_reused = shared(puzzle, dict)
        symmetries, partitions = self._symmetries(view), self._partitions(puzzle)
        ready = [n for n, patterns in enumerate(partitions) if _are_complete(patterns, tables)]
        for patterns in partitions[max(ready, default=0) :]:
            for pattern in patterns:
                if pattern not in tables:
                    yield _set_up_work(puzzle, pattern)
                    tables[pattern] = PebbleTable(puzzle, pattern, self.meter)
                while not tables[pattern].is_complete:
                    yield 0
                    tables[pattern].advance(self.config.table_step, self.meter)
            self._offer(view, [tables[pattern] for pattern in patterns], _distinct(symmetries, patterns))

    def _offer(self, view: PebbleView, tables: list[PebbleTable], symmetries: list[Symmetry]) -> None:
        self.heuristic = PebbleSums(view, self.task.layout, tables, symmetries, self.meter)
        entries = sum(table.size for table in tables)
        self.states += entries
        self.description = f"groups of {'-'.join(str(table.width) for table in tables)}"
        self.description += f"{' and the blank' if view.puzzle.has_blank else ''}, with {entries:,} entries"
        if len(symmetries) > 1:
            self.description += f", looked up under {len(symmetries)} symmetries"

    def _symmetries(self, view: PebbleView) -> list[Symmetry]:
        """The identity comes first."""
        puzzle = view.puzzle
        found = [(list(range(len(puzzle.goals))), list(range(puzzle.cells)))]
        for images in cell_permutations(self.task, view.cells) if self.config.uses("board symmetry") else ():
            self.meter.spend(10 * puzzle.cells)
            if names := puzzle.renaming(images):
                self.meter.spend(10 * len(puzzle.moves))
                found.append((names, images))
        return found

    def _partitions(self, puzzle: PebblePuzzle) -> list[list[Pattern]]:
        """One for each size of table. Groups form by their goals, first those farthest from a vacant cell."""
        board = puzzle.board()
        goals = {p: goal for p, goal in enumerate(puzzle.goals) if 0 < goal.bit_count() < puzzle.cells}
        apart = {}
        for pebble, goal in goals.items():
            distances = board.distances(indices_in(goal), self.meter)
            apart[pebble] = {p: distances.get(goals[p].bit_length() - 1, puzzle.cells) for p in goals}
        vacant = [
            cell for cell in range(puzzle.cells) if not any(goal >> cell & 1 for goal in goals.values())
        ]
        remoteness = board.distances(vacant, self.meter)
        order = sorted(goals, key=lambda pebble: -remoteness.get(goals[pebble].bit_length() - 1, 0))
        fitting = range(1, len(goals) + 1)
        widths = {
            max((width for width in fitting if _entries(puzzle, width) <= limit), default=0)
            for limit in self.config.disjoint_sizes
        }
        self.meter.spend(40 * len(goals) ** 2 * len(widths))
        return [_partition(order, apart, width) for width in sorted(widths - {0})]


def _entries(puzzle: PebblePuzzle, width: int) -> int:
    return perm(puzzle.cells, width + puzzle.has_blank)


def _set_up_work(puzzle: PebblePuzzle, pattern: Pattern) -> int:
    """To clear a table, and to mark the arrangements that are goals."""
    entries, goals = (
        _entries(puzzle, len(pattern)),
        prod(puzzle.goals[pebble].bit_count() for pebble in pattern),
    )
    return entries // _ENTRIES_PER_WORK + min(entries, goals * puzzle.cells**puzzle.has_blank)


def _are_complete(patterns: list[Pattern], tables: dict[Pattern, PebbleTable]) -> bool:
    return all(pattern in tables and tables[pattern].is_complete for pattern in patterns)


def _partition(order: list[int], apart: dict[int, dict[int, int]], width: int) -> list[Pattern]:
    """Each group starts from the first pebble that is left, and gains whichever is nearest to its members."""
    left, patterns = list(order), []
    while left:
        pattern = [left.pop(0)]
        while left and len(pattern) < width:
            pattern.append(min(left, key=lambda pebble: sum(apart[member][pebble] for member in pattern)))
            left.remove(pattern[-1])
        patterns.append(tuple(sorted(pattern)))
    return patterns


def _distinct(symmetries: list[Symmetry], patterns: list[Pattern]) -> list[Symmetry]:
    """Symmetries that group the pebbles alike give the same sum, so one of them will do."""
    by_grouping: dict[frozenset[frozenset[int]], Symmetry] = {}
    for names, images in symmetries:
        grouping = frozenset(frozenset(map(names.index, pattern)) for pattern in patterns)
        by_grouping.setdefault(grouping, (names, images))
    return list(by_grouping.values())
