"""Disjoint pattern databases (Korf and Felner 2002), for goals whose variables get in each other's way.

The patterns do not depend on the start, so the levels of a batch can share the tables.
"""

from collections.abc import Sequence
from hashlib import sha256
from itertools import combinations

from planner.search.budget import Steps
from planner.search.heuristics._pattern_database import DistanceTable
from planner.search.heuristics.builder import Builder
from planner.search.heuristics.cost_partitioning import Abstractions, Pattern, abstractions_for, describe
from planner.search.sharing import shared

_SIZE_LIMITS = (100_000, 2_000_000, 20_000_000, 300_000_000)
_PARTITIONS = 2
_MOST_GOALS = 40
_FEWEST_CODES = 4  # Pairs of flags tell nothing.
_REPEAT = 0.2  # What an interaction counts for once a pattern has covered it.


class _Collection:
    """What has been built for one set of operators, goal and mutexes."""

    def __init__(self) -> None:
        self.interactions: dict[tuple[int, int], float] | None = None
        self.partitionings: dict[tuple[Pattern, ...], list[DistanceTable]] = {}
        self.in_use: list[list[DistanceTable]] = []
        self.stage = 0  # How many size limits are done with.


class DisjointPatternBuilder(Builder):
    """Groups the variables that gain the most from being looked at together."""

    topic = "disjoint patterns"
    _text = ""

    def __str__(self) -> str:
        return self._text

    def steps(self) -> Steps[None]:
        goal = yield from self.resources.goal
        goals = sorted(variable for variable in goal.facts if self.analysis.sizes[variable] >= _FEWEST_CODES)
        abstractions = (
            (yield from abstractions_for(self.resources)) if 2 < len(goals) <= _MOST_GOALS else None
        )
        if abstractions is None or abstractions.pairs is None:
            return
        facts = repr(sorted((variable, sorted(codes)) for variable, codes in goal.facts.items()))
        key = sha256(abstractions.table.tobytes() + abstractions.pairs.tobytes() + facts.encode()).digest()
        built = shared(key, _Collection)
        if built.interactions is None:
            built.interactions = yield from _interactions(abstractions, goals)
        if not any(built.interactions.values()):
            return
        self._offer(abstractions, built)
        for limit in _SIZE_LIMITS[built.stage :]:
            weights = dict(built.interactions)
            partitions = list(
                dict.fromkeys(_partition(abstractions, goals, weights, limit) for _ in range(_PARTITIONS))
            )
            for patterns in partitions:
                if patterns not in built.partitionings:
                    built.partitionings[patterns] = tables = yield from abstractions.partition(patterns)
                    self.states += sum(table.size for table in tables)
                    built.in_use = [tables, *built.in_use][:_PARTITIONS]
                    self._offer(abstractions, built)
            built.partitionings = {patterns: built.partitionings[patterns] for patterns in partitions}
            built.stage += 1

    def _offer(self, abstractions: Abstractions, built: _Collection) -> None:
        if built.in_use:
            self.heuristic, self._text = abstractions.heuristic(built.in_use), describe(built.in_use)


def _interactions(abstractions: Abstractions, goals: Sequence[int]) -> Steps[dict[tuple[int, int], float]]:
    """For each pair, by how much its mean distance exceeds the sum of its variables' own."""
    alone, gains = {}, {}
    for variable in goals:
        alone[variable] = (yield from abstractions.solve([variable])).table.mean()
    for one, other in combinations(goals, 2):
        together = (yield from abstractions.solve([one, other])).table.mean()
        gains[one, other] = gains[other, one] = max(0.0, round(together - alone[one] - alone[other], 6))
    return gains


def _partition(
    abstractions: Abstractions, goals: Sequence[int], weights: dict[tuple[int, int], float], limit: int
) -> tuple[Pattern, ...]:
    """Grows one pattern after another. The pairs that they cover then weigh less, so the next call differs."""
    left, patterns = list(goals), []
    while left:
        pattern = [left.pop(0)]
        while fitting := [variable for variable in left if abstractions.size([*pattern, variable]) <= limit]:
            best = max(fitting, key=lambda variable: sum(weights[member, variable] for member in pattern))
            if not any(weights[member, best] for member in pattern):
                break
            pattern.append(best)
            left.remove(best)
        for one, other in combinations(pattern, 2):
            weights[one, other] = weights[other, one] = _REPEAT * weights[one, other]
        patterns.append(tuple(sorted(pattern)))
    return tuple(patterns)
