"""Proves that there is no plan by a parity argument, as for Lights Out and peg solitaire."""

from collections.abc import Iterator

from planner.control.budget import Steps
from planner.grounding.operators import Operator, indices_in
from planner.search.heuristics._heuristic import Unsolvable
from planner.search.heuristics.builder import Builder

_OPERATORS_PER_STEP = 200


class ParityBuilder(Builder):
    """A state is a vector of bits, one for each fact, and a move adds a vector to it modulo 2.

    The goal is out of reach if its difference from the start is not a sum of such vectors. Wherever a move or the
    goal leaves a choice of value indices, the difference between any two of them counts as one more vector.
    """

    topic = "parity"

    def steps(self) -> Steps[None]:
        analysis, sizes = self.analysis, self.analysis.sizes
        goal = yield from self.resources.goal()
        if (
            sum(sizes) > self.config.most_parity_facts
            or 2 * len(goal.facts) < len(analysis.known)
            or not goal.is_possible
        ):
            return
        operators = yield from self.resources.operators()
        if operators is None:
            return
        self._first = [sum(sizes[:variable]) for variable in range(len(sizes))]
        self._basis: dict[int, int] = {}  # By its highest bit.
        difference = 0
        for variable in analysis.known:
            first, *others = goal.facts.get(variable) or range(sizes[variable])
            difference ^= self._change(variable, analysis.start[variable], first)
            for other in others:
                self._add(self._change(variable, first, other))
        for number, operator in enumerate(operators):
            if number % _OPERATORS_PER_STEP == 0:
                if not self._reduced(difference):
                    return
                yield 0
            for vector in self._vectors(operator):
                self._add(vector)
        if self._reduced(difference):
            self.heuristic = Unsolvable()
            self.description = "no sum of moves, modulo 2, turns the start into a goal state"

    def _change(self, variable: int, old: int, new: int) -> int:
        return (1 << old ^ 1 << new) << self._first[variable]

    def _vectors(self, operator: Operator) -> Iterator[int]:
        total = 0
        for variable, new in operator.effects.items():
            first, *others = indices_in(operator.conditions.get(variable, self.analysis.all_values(variable)))
            total ^= self._change(variable, first, new)
            yield from (self._change(variable, first, other) for other in others)
        yield total

    def _reduced(self, vector: int) -> int:
        """Gaussian elimination."""
        while vector.bit_length() in self._basis:
            self.meter.spend(5)
            vector ^= self._basis[vector.bit_length()]
        return vector

    def _add(self, vector: int) -> None:
        self.meter.spend(40)
        if vector := self._reduced(vector):
            self._basis[vector.bit_length()] = vector
