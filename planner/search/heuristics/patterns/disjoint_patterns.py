"""Disjoint pattern databases (Korf and Felner 2002), for goals whose variables get in each other's way.

The patterns do not depend on the start, so the levels of a batch can share the tables.
"""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import combinations

from planner.control._meter import Meter
from planner.control.budget import Steps
from planner.grounding.operators import as_bits
from planner.search.heuristics.builder import Builder
from planner.search.heuristics.patterns._pattern_database import DistanceTable
from planner.search.heuristics.patterns.cost_partitioning import (
    Abstractions,
    Pattern,
    abstractions_for,
    describe,
)
from planner.search.sharing import shared

_REPEAT = 0.2  # What an interaction counts for once a pattern has covered it.


class _Collection:
    """The tables for one set of operators, goal and mutexes. Any level that has those can take them further."""

    def __init__(self, abstractions: Abstractions, goals: Sequence[int], order: Sequence[int]) -> None:
        self.abstractions, self.goals, self.order = abstractions, goals, order
        self.partitionings: list[list[DistanceTable]] = []  # The latest.
        self.needed: int | None = 0  # For the next step. None if there is none.
        self._built: set[tuple[Pattern, ...]] = set()
        self._steps: Steps[None] | None = None

    def advance(self, meter: Meter) -> None:
        """A limit that strikes in the middle of a step loses only the tables under way."""
        self.abstractions.meter = meter
        steps, self._steps = self._steps or self._build(), None
        self.needed = next(steps, None)
        self._steps = steps

    def _build(self) -> Steps[None]:
        interactions = yield from _interactions(self.abstractions, self.goals)
        for limit in self.abstractions.config.disjoint_sizes if any(interactions.values()) else ():
            weights = dict(interactions)
            for _ in range(self.abstractions.config.disjoint_partitions):
                if (patterns := _partition(self.abstractions, self.goals, weights, limit)) not in self._built:
                    tables = yield from self.abstractions.partition(patterns)
                    self.partitionings = [tables, *self.partitionings][
                        : self.abstractions.config.disjoint_partitions
                    ]
                    self._built.add(patterns)


class DisjointPatternBuilder(Builder):
    """Groups the variables that gain the most from being looked at together."""

    topic = "disjoint patterns"

    def steps(self) -> Steps[None]:
        goal, sizes = (yield from self.resources.goal()), self.analysis.sizes
        goals = [variable for variable in goal.facts if sizes[variable] >= self.config.fewest_disjoint_values]
        abstractions = (
            (yield from abstractions_for(self.resources))
            if 2 < len(goals) <= self.config.most_disjoint_goals
            else None
        )
        if abstractions is None or abstractions.pairs is None:
            return
        # Levels may list their things in any order, so a variable goes by what the goal wants of it.
        order = sorted(
            range(len(sizes)),
            key=lambda v: (self.task.variables.identify(v)[0], sorted(goal.facts.get(v, ()))),
        )
        goals.sort(key=order.index)
        yield 100 * len(abstractions.operators)
        collection, self.is_reused = shared(
            _fingerprint(abstractions, order), lambda: _Collection(abstractions, goals, order)
        )
        own = dict(zip(collection.order, order, strict=True))
        latest: list[list[DistanceTable]] = []
        while True:
            if collection.partitionings and collection.partitionings is not latest:
                latest = collection.partitionings
                self.description = describe(latest)
                self.heuristic = abstractions.heuristic(latest, own)
                self.states += sum(table.size for table in latest[0])
            if collection.needed is None:
                return
            yield collection.needed
            collection.advance(self.meter)


def _fingerprint(abstractions: Abstractions, order: list[int]) -> bytes:
    """The same for two tasks if their variables, each in its order, have the same operators, goal and mutexes."""
    assert abstractions.pairs
    rank = {variable: position for position, variable in enumerate(order)}

    def renamed(by_variable: Mapping[int, int]) -> list[tuple[int, int]]:
        return sorted((rank[variable], value) for variable, value in by_variable.items())

    operators = sorted((renamed(o.conditions), renamed(o.effects), o.cost) for o in abstractions.operators)
    facts = renamed({variable: as_bits(indices) for variable, indices in abstractions.facts.items()})
    sizes = [abstractions.analysis.sizes[variable] for variable in order]
    abstractions.meter.spend(100 * len(operators))
    return sha256(repr((sizes, operators, facts)).encode() + abstractions.pairs.reordered(order)).digest()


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
