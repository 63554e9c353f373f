"""Disjoint pattern databases (Korf and Felner 2002), for goals whose variables get in each other's way.

The patterns do not depend on the start, so the levels of a batch can share the tables.
"""

from collections.abc import Sequence
from hashlib import sha256
from itertools import combinations

from planner.search.budget import Steps
from planner.search.containers._meter import Meter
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
    """The tables for one set of operators, goal and mutexes. Any level that has those can take them further."""

    def __init__(self, abstractions: Abstractions, goals: Sequence[int]) -> None:
        self.abstractions = abstractions
        self.partitionings: list[list[DistanceTable]] = []  # The latest.
        self.needed: int | None = 0  # For the next step. None if there is none.
        self.is_broken = False  # A limit has struck in the middle of a step.
        self._steps = self._build(goals)

    def advance(self, meter: Meter) -> None:
        self.abstractions.meter, self.is_broken = meter, True
        self.needed = next(self._steps, None)
        self.is_broken = False

    def _build(self, goals: Sequence[int]) -> Steps[None]:
        interactions = yield from _interactions(self.abstractions, goals)
        built: set[tuple[Pattern, ...]] = set()
        for limit in _SIZE_LIMITS if any(interactions.values()) else ():
            weights = dict(interactions)
            for _ in range(_PARTITIONS):
                if (patterns := _partition(self.abstractions, goals, weights, limit)) not in built:
                    built.add(patterns)
                    tables = yield from self.abstractions.partition(patterns)
                    self.partitionings = [tables, *self.partitionings][:_PARTITIONS]


class DisjointPatternBuilder(Builder):
    """Groups the variables that gain the most from being looked at together."""

    topic = "disjoint patterns"
    priority = 2
    _offered: Sequence[list[DistanceTable]] = ()

    def __str__(self) -> str:
        return describe(self._offered)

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
        collection, self.is_reused = shared(key, lambda: _Collection(abstractions, goals))
        while True:
            if collection.partitionings and collection.partitionings is not self._offered:
                self._offered = collection.partitionings
                self.heuristic = abstractions.heuristic(self._offered)
                self.states += sum(table.size for table in self._offered[0])
            if collection.needed is None or collection.is_broken:
                return
            yield collection.needed
            collection.advance(self.meter)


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
