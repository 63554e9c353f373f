"""Finds tokens: values of a cell field that moves only carry about, one at a time.

This is invariant synthesis by guess, check and repair (Helmert 2009). A set of values whose count some move
changes is extended by a value which that move takes away or puts down, and tried again.
"""

from collections.abc import Iterator
from typing import NamedTuple

from planner.control.budget import Steps
from planner.grounding.operators import Operator, as_bits, indices_in
from planner.grounding.task import ArrayVariable
from planner.grounding.task_analysis import TaskAnalysis

_MOST_VALUES = 64  # Of a site, so that they are the bits of one word.


class Carry(NamedTuple):
    """An operator that moves a token between two *sites*, which are the variables that can hold one."""

    taken: int
    placed: int


class Tokens(NamedTuple):
    field: ArrayVariable
    values: frozenset[int]
    sites: dict[int, int]  # The value indices, as bits, that mean a token.
    number: int
    carries: dict[int, Carry]  # By the operator's position.
    losses: set[int]  # The operators that destroy a token.


def find_tokens(
    analysis: TaskAnalysis, operators: list[Operator], field: ArrayVariable
) -> Steps[list[Tokens]]:
    task = analysis.task
    members = [variable for variable in analysis.known if task.array_of(variable) == field]
    if any(task.variables.domain_size(variable) > _MOST_VALUES for variable in members):
        return []
    values = {
        task.variables.value(v, value_index)
        for v in members
        for value_index in task.variables.value_indices(v)
    }
    changed = set(members)
    relevant = [(n, op) for n, op in enumerate(operators) if not changed.isdisjoint(op.effects)]
    analysis.meter.spend(8 * len(operators) + 60 * len(members))
    found: list[Tokens] = []
    tried: set[frozenset[int]] = set()
    for seed in sorted(values)[: analysis.config.most_token_seeds]:
        guesses = [frozenset([seed])]
        for guess in guesses:
            if guess in tried or guess == values:
                continue
            tried.add(guess)
            yield 0
            check = _Check(analysis, field, members, guess)
            tokens = check.run(operators, relevant)
            if tokens and 0 < tokens.number <= analysis.config.most_tokens:
                found.append(tokens)
            if tokens and not tokens.losses:
                break
            guesses += [guess | {value} for value in check.repairs][
                : analysis.config.most_token_guesses - len(guesses)
            ]
    return found


class _Check:
    def __init__(
        self, analysis: TaskAnalysis, field: ArrayVariable, members: list[int], values: frozenset[int]
    ) -> None:
        self.analysis, self.field, self.values, self.members = analysis, field, values, set(members)
        self.variables = variables = analysis.task.variables
        indices = {
            v: as_bits(c for c in variables.value_indices(v) if variables.value(v, c) in values)
            for v in members
        }
        self.sites = {variable: bits for variable, bits in indices.items() if bits}
        self.site_on = {variables.identify(site)[1]: site for site in self.sites}
        self.repairs: list[int] = []  # Values that would balance the first operator that is not balanced.
        analysis.meter.spend(80 * len(members))

    def run(self, operators: list[Operator], relevant: list[tuple[int, Operator]]) -> Tokens | None:
        """None if a move may make a token, or carry several."""
        carries, losses, stands_clear = {}, set(), None
        for position, operator in relevant:
            self.analysis.meter.spend(25)
            taken: list[int] = []
            placed: list[int] = []
            for site in operator.effects.keys() & self.sites.keys():
                before = self._holds(site, operator.conditions.get(site, -1))
                if before is None and site == self._site_under_mover(operator.conditions):
                    stands_clear = (
                        self._mover_stands_clear(operators) if stands_clear is None else stands_clear
                    )
                    before = False if stands_clear else None
                if before is None:
                    return None
                if before != self._holds(site, operator.afterwards(site)):
                    (taken if before else placed).append(site)
            if len(taken) != len(placed) and not self.repairs:
                self.repairs = sorted(self._balancing(operator, gains=len(placed) > len(taken)))
            if len(placed) > min(1, len(taken)):
                return None
            if len(taken) > len(placed):
                losses.add(position)
            elif placed:
                carries[position] = Carry(taken[0], placed[0])
        number = sum(bits >> self.analysis.start[site] & 1 for site, bits in self.sites.items())
        return Tokens(self.field, self.values, self.sites, number, carries, losses)

    def _holds(self, site: int, indices: int) -> bool | None:
        """Whether a site has a token, given the value indices that it may have. None if that is open."""
        indices &= self.analysis.all_values(site)
        return False if not indices & self.sites[site] else None if indices & ~self.sites[site] else True

    def _balancing(self, operator: Operator, gains: bool) -> Iterator[int]:
        for variable in operator.effects.keys() & self.members:
            indices = operator.conditions.get(variable, 0) if gains else operator.afterwards(variable)
            yield from {
                self.variables.value(variable, value_index) for value_index in indices_in(indices)
            } - self.values

    def _site_under_mover(self, indices: dict[int, int]) -> int | None:
        if len(self.analysis.anchors) != 1 or (mover := self.analysis.anchors[0]) not in indices:
            return None
        return self.site_on.get(self.variables.value(mover, indices[mover].bit_length() - 1))

    def _mover_stands_clear(self, operators: list[Operator]) -> bool:
        """Whether no token is ever under the mover. A sliding puzzle overwrites that cell without looking."""
        mover, start = self.analysis.anchors[0], self.analysis.start
        first = self._site_under_mover({mover: 1 << start[mover]})
        if first is not None and self._holds(first, 1 << start[first]):
            return False
        self.analysis.meter.spend(20 * len(operators))
        for operator in operators:
            if operator.conditions.get(mover, 0).bit_count() != 1:
                return False
            site = self._site_under_mover({mover: operator.afterwards(mover)})
            is_new = mover in operator.effects or site in operator.effects
            if site is not None and is_new and self._holds(site, operator.afterwards(site)) is not False:
                return False
        return True
