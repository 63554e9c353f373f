"""Scales costs to the whole numbers that PDDL planners take."""

from collections.abc import Collection
from fractions import Fraction
from math import gcd
from typing import NamedTuple

MAX_TOTAL = 2**29  # Fast Downward keeps a path's cost in 30 bits, one of them the sign.
_SHORT = 1000  # Costs with up to three decimals are always exact.


class Scale(NamedTuple):
    """Costs are in the domain's `unit`. PDDL's are `factor` times the map's, rounded."""

    factor: int
    unit: int
    exact: bool
    inflation: Fraction  # The most by which rounding multiplies any cost.

    def scaled(self, cost: int) -> int:
        return (2 * cost * self.factor + self.unit) // (2 * self.unit)

    def least_cost(self, scaled_optimum: int) -> Fraction:
        """A bound on the true cost of every plan, given the least that any costs in PDDL."""
        return Fraction(scaled_optimum * self.unit, self.factor) / self.inflation


def choose_scale(costs: Collection[int], unit: int, total: int) -> Scale:
    """The power of ten that makes costs whole, or else the largest factor at which `total` still fits."""
    needed = unit // gcd(unit, *costs)
    whole = 1
    while whole % needed:
        whole *= 10
    fitting = (MAX_TOTAL - 1) * unit // max(total, 1)
    if whole <= max(fitting, _SHORT):
        return Scale(whole, unit, True, Fraction(1))
    rounded = Scale(max(fitting, 1), unit, False, Fraction(1))
    ratios = (Fraction(rounded.scaled(cost) * unit, cost * rounded.factor) for cost in costs if cost)
    return rounded._replace(inflation=max(Fraction(1), *ratios))
